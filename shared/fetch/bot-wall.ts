import { type Head, header } from '../model/answer.ts';
import { unpackStart } from './unpack.ts';

/** Headers that firewalls send only with a challenge or a block. */
const WALL_HEADERS = ['cf-mitigated', 'x-amzn-waf-action', 'x-vercel-mitigated', 'sg-captcha'];

const WALL_PAGE = new RegExp(
  [
    '<title>\\s*(just a moment|attention required|checking your browser|ddos-guard|are you a (robot|human))',
    'cf_chl_opt|cf-browser-verification',
    '_Incapsula_Resource|px-captcha|captcha-delivery\\.com|sucuri_cloudproxy|errors\\.edgesuite\\.net',
    'verify (that )?you are (a )?human|automated access to',
  ].join('|'),
  'i',
);

/** Whether a reply with this status is worth reading to see if it is a bot wall. */
export function mayBeBotWall(status: number): boolean {
  return status === 403 || status === 405 || status === 406 || status === 429 || status === 503;
}

export function isBotWall(head: Head, bodyStart: Buffer): boolean {
  if (WALL_HEADERS.some((name) => header(head, name) !== undefined)) return true;
  return mayBeBotWall(head.status) && WALL_PAGE.test(unpackStart(head, bodyStart).toString('latin1'));
}
