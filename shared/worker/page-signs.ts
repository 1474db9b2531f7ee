import type { Document } from '../model/document.ts';
import type { PageFacts, PageSign } from '../model/visit.ts';
import { hash32 } from '../tables/fingerprint-set.ts';
import { pathOf } from '../url/url-parts.ts';
import { withoutOwnUrl } from './text-hashes.ts';

/** Matches a text that has this many characters besides white space, and reads no further. */
const atLeast = (characters: number): RegExp => new RegExp(`^(?:\\s*?\\S){${characters}}`);
const MORE_THAN = { notice: atLeast(1500), error: atLeast(600), stub: atLeast(12) };
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

/** The bare word names a trade too, so it counts only as a whole part of the title, which is the first line. */
const NOTICE = anyOf(
  '^([^\\n]*[|:–—-] )?((site|scheduled) )?(maintenance|wartung|mantenimiento|manutenzione|manutenção|onderhoud)( ?[|:–—-] |\\W*\\n)',
  '(down|closed|offline|unavailable) for (\\w+ )?maintenance|(under(going)?|performing|doing) (\\w+ )?maintenance',
  'maintenance (mode|in progress|en cours)|be (right back|back (soon|shortly))|account (has been |is )?suspended',
  '(site|service|server|we are|we.re) (is )?temporarily (unavailable|offline|down)',
  'wartungs(arbeiten|modus)|\\be[nm] (maintenance|mantenimiento|manutenção)|\\bin (manutenzione|onderhoud)',
  'przerwa techniczna|технические работы|メンテナンス中|[维維][护護]中|正在[维維][护護]|점검 ?중',
);
const LOCKED = anyOf(
  '(log.?in|sign.?in|authentication) (is )?required|(must|need to) (be )?(log|sign)(ged|ed)?.?in to (view|see|access)',
  'anmeldung erforderlich|connexion (nécessaire|requise)',
);
const MISSING = anyOf(
  '\\b(404|410)\\b|not (be )?found|(can.?t|cannot|couldn.?t) find|(doesn.?t|does not|no longer) exist|no such page',
  'nicht gefunden|introuvable|n(o|ão) (se )?encontr|non trovat|niet gevonden|nie znalezion|не найден|見つかりません|找不到|不存在',
);
const ERROR = anyOf('\\b(error|fehler|erreur|errore|erro|oops|sorry|50[0-4])\\b|went wrong|ошибка|エラー|错误');
/** Request ids, clocks and stop watches. A date, a price or a measure is a page's own. */
const TOKEN = /\d\d:\d\d:\d\d|\d\.\d{3,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b(?=[a-z]{0,32}\d)[a-z\d]{6,}/gi;

/** What tells a page that stands in for others. `facts` has the hashes of its whole content. */
export function signsOf(
  url: string,
  document: Document,
  body: Buffer,
  { contentHash, linkHash, canonical }: Pick<PageFacts, 'contentHash' | 'linkHash' | 'canonical'>,
): Pick<PageFacts, 'look' | 'sign'> {
  const { title = '', text = '', ownText = text, writtenLinks = '' } = document;
  const isDeadEnd = document.links.every(({ isLoaded }) => isLoaded);
  const plain = document.refresh ? 'refresh' : canonical ? 'repeatable' : isDeadEnd ? 'dead-end' : undefined;
  if (MORE_THAN.notice.test(ownText)) return { look: lookOf(contentHash), sign: plain };

  const [named, said] = [withoutOwnUrl(url, title), withoutOwnUrl(url, ownText).replace(/\s+/g, ' ')];
  const links = writtenLinks.includes('=') ? withoutWayBack(url, writtenLinks) : linkHash;
  const look = lookOf(`${named}\n${said.replace(TOKEN, '')} ${links}`);
  const isShort = !MORE_THAN.error.test(said);
  const whole = `${named}\n${said}\n`.trimStart();
  // A tool may have a password field too, and no form.
  const hasForm = (): boolean => /<form|(log|sign).?in/i.test(body.toString('latin1'));
  if (NOTICE.test(whole)) return { look, sign: 'notice' };
  if (document.hasPasswordField && !MORE_THAN.notice.test(text) && hasForm()) return { look, sign: 'log-in' };
  return { look, sign: (isShort && plain !== 'refresh' && signOfShortPage(whole)) || plain };
}

function signOfShortPage(said: string): PageSign | undefined {
  if (LOCKED.test(said)) return 'locked';
  if (MISSING.test(said)) return 'missing';
  if (ERROR.test(said)) return 'error';
  return said !== '' && !MORE_THAN.stub.test(said) ? 'repeatable' : undefined;
}

/** Never 0, which is no look. */
const lookOf = (text: string): number => hash32(text) | 1;

/** A form's links often say where the visitor came from. */
function withoutWayBack(url: string, links: string): string {
  const path = pathOf(url);
  return [path, encodeURIComponent(path)].reduce((text, own) => `${text}\n`.replaceAll(`=${own}\n`, '=\n'), links);
}
