import type { Document } from '../model/document.ts';
import type { PageFacts, PageSign } from '../model/visit.ts';
import { hash32 } from '../tables/fingerprint-set.ts';
import { pathOf } from '../url/url-parts.ts';
import { withoutOwnUrl } from './text-hashes.ts';

/** Matches a text that has this many characters besides white space, and reads no further. */
const atLeast = (characters: number): RegExp => new RegExp(`^(?:\\s*?\\S){${characters}}`);
const MORE_THAN = { logInForm: atLeast(1500), notice: atLeast(600), stub: atLeast(12) };
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

/** The bare word names a trade too, so it counts only as a whole title. */
const NOTICE = anyOf(
  '^(site )?(maintenance|wartung|mantenimiento|manutenzione|manutenção|onderhoud)\\W*\\n',
  '(down|closed|offline|unavailable) for (\\w+ )?maintenance|(under(going)?|performing|doing) (\\w+ )?maintenance',
  'maintenance (mode|in progress|en cours)|temporarily (unavailable|offline|down)|be (right back|back (soon|shortly))',
  'wartungs(arbeiten|modus)|e[nm] (maintenance|mantenimiento|manutenção)|in (manutenzione|onderhoud)|przerwa techniczna',
  'технические работы|メンテナンス中|[维維][护護]中|正在[维維][护護]|점검 ?중',
);
const MISSING = anyOf(
  '\\b(404|410)\\b|not (be )?found|(can.?t|cannot|couldn.?t) find|(doesn.?t|does not|no longer) exist|no such page',
  'nicht gefunden|introuvable|n(o|ão) (se )?encontr|non trovat|niet gevonden|nie znalezion|не найден|見つかりません|找不到|不存在',
);
const ERROR = anyOf('\\b(error|fehler|erreur|errore|erro|oops|sorry|50[0-4])\\b|went wrong|ошибка|エラー|错误');
/** Request ids, times, dates and addresses. */
const TOKEN = /\d+(?:[-:./]\d+)+|\b(?=[a-z]{0,32}\d)[a-z\d][\w-]{5,}/gi;

/** What tells a page that stands in for others. `facts` has the hashes of its whole content. */
export function signsOf(
  url: string,
  document: Document,
  { contentHash, linkHash, canonical }: Pick<PageFacts, 'contentHash' | 'linkHash' | 'canonical'>,
): Pick<PageFacts, 'look' | 'sign'> {
  const { title = '', text = '', ownText = text, writtenLinks = '' } = document;
  const isLogInForm = document.hasPasswordField && !MORE_THAN.logInForm.test(text);
  const isDeadEnd = document.links.every(({ isLoaded }) => isLoaded);
  const plain = document.refresh ? 'refresh' : canonical ? 'repeatable' : isDeadEnd ? 'dead-end' : undefined;
  if (!isLogInForm && MORE_THAN.notice.test(ownText)) return { look: lookOf(contentHash), sign: plain };

  const said = withoutOwnUrl(url, `${title}\n${ownText}`).replace(/[^\S\n]+/g, ' ');
  const notice = NOTICE.exec(`${said.trimStart()}\n`)?.[0];
  if (notice) return { look: lookOf(`${title.replace(TOKEN, '')} ${notice}`), sign: 'notice' };
  const links = writtenLinks.includes('=') ? withoutWayBack(url, writtenLinks) : linkHash;
  const look = lookOf(`${said.replace(/\n[\s\S]*/, (body) => body.replace(TOKEN, ''))} ${links}`);
  return { look, sign: isLogInForm ? 'log-in' : signOfShortPage(said, plain) };
}

function signOfShortPage(said: string, plain?: PageSign): PageSign | undefined {
  if (plain === 'refresh') return plain;
  if (MISSING.test(said)) return 'missing';
  if (ERROR.test(said)) return 'error';
  return /\S/.test(said) && !MORE_THAN.stub.test(said) ? 'repeatable' : plain;
}

/** Never 0, which is no look. */
const lookOf = (text: string): number => hash32(text) | 1;

/** A form's links often say where the visitor came from. */
function withoutWayBack(url: string, links: string): string {
  const path = pathOf(url);
  return [path, encodeURIComponent(path)].reduce((text, own) => `${text}\n`.replaceAll(`=${own}\n`, '=\n'), links);
}
