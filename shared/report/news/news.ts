import * as z from 'zod';
import { allRows, readChangeRows, readProblemRows } from '../../format/read-rows.ts';
import type { StoredReport } from '../../format/report-format.ts';
import type { Folder } from '../../model/ports.ts';
import { counted, faultName, grouped, STOPS } from '../wording.ts';

const MOST_NAMED = 20;
/** Losing one page in so many is news. */
const LOSS = 5;

const itemSchema = z.object({
  kind: z.enum(['failed', 'newly-dead', 'wrong-target', 'lost-pages', 'new-word']),
  /** It holds no text from the site. */
  headline: z.string(),
  /** The first 20 of `total` URLs or words, or the cause of a failure. */
  details: z.array(
    z.object({
      text: z.string(),
      fault: z.string().optional(),
      page: z.string().optional(),
      template: z.literal(true).optional(),
    }),
  ),
  total: z.int(),
});

/** What a run has to tell someone who is not watching it. */
export const newsSchema = z.object({
  /** What was audited. */
  site: z.string(),
  /** The gravest first. */
  items: z.array(itemSchema).min(1),
});

export type News = z.infer<typeof newsSchema>;
export type NewsItem = z.infer<typeof itemSchema>;

/** For a run that gives no verdict on the site. */
export function newsOfFailure(site: string, cause: string): News {
  return { site, items: [{ kind: 'failed', headline: 'the audit failed', details: [{ text: cause }], total: 1 }] };
}

export const siteOf = ({ list, folders, startUrls }: StoredReport): string =>
  list?.file ?? folders?.[0]?.path ?? startUrls[0] ?? '';

/** The one place that decides what is news. `folder` holds the report's files. */
export async function newsOf(report: StoredReport, folder: Folder): Promise<News | undefined> {
  const { stoppedBy, whyInconclusive } = report;
  const site = siteOf(report);
  if (stoppedBy === 'unreachable' || stoppedBy === 'error')
    return newsOfFailure(site, whyInconclusive ?? STOPS[stoppedBy]);
  const items = [
    ...(await newlyDead(report, folder)),
    ...(await wrongTargets(report, folder)),
    ...lostPages(report),
    ...newWords(report),
  ];
  return items.length > 0 ? { site, items } : undefined;
}

async function newlyDead({ changes, gate }: StoredReport, folder: Folder): Promise<NewsItem[]> {
  const total = changes?.links?.newlyDead ?? (changes?.newlyDead ?? 0) - (changes?.accepted ?? 0);
  if (total === 0) return [];
  const urls: string[] = [];
  for await (const rows of allRows(readChangeRows, folder)) {
    for (const { change, url, accepted, inChain } of rows)
      if (change === 'newlyDead' && !accepted && !inChain) urls.push(url);
    if (urls.length >= Math.min(total, MOST_NAMED)) break;
  }
  const details = urls.slice(0, MOST_NAMED).map((text) => {
    const place = gate?.first.find(({ type, url }) => type === 'dead' && url === text);
    if (!place) return { text };
    return { text, fault: faultName(place), page: place.file ?? place.page, template: place.template };
  });
  return [{ kind: 'newly-dead', headline: counted(total, 'newly dead link'), details, total }];
}

async function wrongTargets({ changes, counts }: StoredReport, folder: Folder): Promise<NewsItem[]> {
  const details: NewsItem['details'] = [];
  let total = 0;
  for await (const rows of changes && counts.wrongTargets ? allRows(readProblemRows, folder) : [])
    for (const row of rows)
      if (row.type === 'wrong-target' && row.new && !row.accepted && ++total <= MOST_NAMED)
        details.push({ text: row.url });
  return total > 0 ? [{ kind: 'wrong-target', headline: counted(total, 'new wrong target'), details, total }] : [];
}

function lostPages({ changes, trend }: StoredReport): NewsItem[] {
  const [lost, before] = [changes?.lostPages ?? 0, trend.at(-2)?.pages ?? 0];
  if (lost === 0 || lost * LOSS < before) return [];
  const headline = `${grouped(lost)} of ${counted(before, 'page')} lost`;
  return [{ kind: 'lost-pages', headline, details: [], total: 0 }];
}

function newWords({ changes }: StoredReport): NewsItem[] {
  const words = changes?.newWords ?? [];
  if (words.length === 0) return [];
  const headline = `${counted(words.length, 'word')} seen for the first time`;
  const details = words.slice(0, MOST_NAMED).map((text) => ({ text }));
  return [{ kind: 'new-word', headline, details, total: words.length }];
}
