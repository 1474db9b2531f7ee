import { shortDigest, UNTOLD } from '../report/news/deliver.ts';

export const WORK_ROOT = 'work/';
export const CRAWLS_ROOT = 'crawls/';
export const SCHEDULES_ROOT = 'schedules/';
export const SITES_ROOT = 'sites/';

export const workPrefix = (crawlId: string): string => `${WORK_ROOT}${crawlId}/`;
export const reportPrefix = (crawlId: string): string => `${CRAWLS_ROOT}${crawlId}/`;
export const pagesPrefix = (crawlId: string): string => `${reportPrefix(crawlId)}pages/`;
export const secretsKey = (crawlId: string): string => `${workPrefix(crawlId)}sealed-secrets`;
export const webhookKey = (crawlId: string): string => `${workPrefix(crawlId)}sealed-webhook`;
export const toldKey = (crawlId: string): string => `${workPrefix(crawlId)}told`;
export const cookiesPrefix = (crawlId: string): string => `${workPrefix(crawlId)}sealed-cookies/`;
export const latestPrefix = (schedule: string): string => `${SCHEDULES_ROOT}${schedule}/latest/`;
/** News that a webhook did not take waits for the next crawl of the same schedule and start URL. */
export const untoldPrefix = (url: string, schedule = ''): string => `${UNTOLD}${shortDigest([schedule, url])}/`;
export const isPageKey = (key: string): boolean => key.startsWith(CRAWLS_ROOT) && key.split('/')[2] === 'pages';
