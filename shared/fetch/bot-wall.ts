import { type Answer, header, isSuccess } from '../model/answer.ts';
import { contentType } from './content-type.ts';
import { unpackStart } from './unpack.ts';

/** Headers that firewalls send only with a challenge or a block. */
const WALL_HEADERS = ['cf-mitigated', 'x-amzn-waf-action', 'x-vercel-mitigated', 'sg-captcha'];
const REFUSALS = [403, 405, 406, 429, 503];
const CHALLENGE = new RegExp(
  [
    '<title>\\s*(just a moment|one moment, please|client challenge|ddos-guard)\\W*</title>',
    '<title>\\s*(attention required|checking your browser|pardon our interruption|are you a (robot|human))',
    'cf_chl_opt|cf-browser-verification|anubis_challenge|gokuProps|sucuri_cloudproxy|Incapsula incident|px-captcha',
    '<title>\\s*Request Rejected</title>|verify (that )?you are (a )?human',
  ].join('|'),
  'i',
);
/** Ordinary pages behind such a firewall have these too. */
const FIREWALL = /_Incapsula_Resource|captcha-delivery\.com|errors\.edgesuite\.net|automated access to/i;
const CHALLENGE_MEANS = /<(script|form|iframe)\b|support id/i;
/** A challenge asks for one answer at most. */
const VISITORS_FORM = /<textarea\b|(<input\b(?![^>]*(hidden|submit))[\s\S]*?){2}/i;
const UNSHOWN = /<(script|style|svg)\b[\s\S]*?(<\/\1|$)|<[^<>]*>|\s/gi;
const MOST_SHOWN = { characters: 1000, links: 5 };

/** The site's pages are read on another thread, which looks for a challenge there. */
export function isBotWall(answer: Answer, isSite: boolean): boolean {
  if (answer.fault !== null) return false;
  const { head, body } = answer;
  if (WALL_HEADERS.some((name) => header(head, name) !== undefined)) return true;
  const isReadLater = isSuccess(head) && (isSite || contentType(head).kind !== 'html');
  return !isReadLater && body.length > 0 && isWallPage(head.status, unpackStart(head, body).toString('latin1'));
}

/** An article may quote a challenge and a contact form may hold one, so unless it is a refusal, it must show little else. */
export function isWallPage(status: number, markup: string): boolean {
  if (REFUSALS.includes(status)) return CHALLENGE.test(markup) || FIREWALL.test(markup);
  if (!CHALLENGE.test(markup) || !CHALLENGE_MEANS.test(markup) || VISITORS_FORM.test(markup)) return false;
  const links = markup.match(/<a\s/gi)?.length ?? 0;
  return links <= MOST_SHOWN.links && markup.replace(UNSHOWN, '').length <= MOST_SHOWN.characters;
}
