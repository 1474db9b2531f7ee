import { unescape as percentDecode } from 'node:querystring';
import { type Kind, kindByName } from '../model/kind.ts';
import { CURSOR_NAME, PLACEHOLDER } from './secret-params.ts';
import { pathOf, queryOf } from './url-parts.ts';

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const LOG_OUT = anyOf(`(?:log|sign)(?:me)?(?:out|off) endsession abmelden ausloggen d[eé]connexion cerrarsesi[oó]n
  退出(?:登录)? 注销 登出`);
/** Verbs that are hardly ever the name of a page. */
const PLAIN_VERB = anyOf(`delete del destroy remove erase purge trash revoke unsubscribe edit approve disapprove reject
  revert rollback undo restore rename reopen deactivate activate disable enable toggle upvote downvote impersonate
  uninstall un(?:approve|delete|trash|publish|lock|watch|follow|like|star|pin|ban|block|flag|spam|assign|archive)
  l[oö]schen bearbeiten supprimer modifier eliminar editar 删除 编辑`);
/** Verbs that are also nouns and names of sections, so they count only with something to act on. */
const LOOSE_VERB = anyOf(`subscribe lock watch follow like vote star pin sticky ban block flag spam mark close resolve
  assign move merge publish cancel confirm accept decline dismiss reset clear flush empty hide protect patrol suspend
  promote duplicate clone retry resend restart update save submit add join leave favou?rite bookmark`);
/** Verbs that count only as the value of a parameter such as `action`. */
const COMMAND = anyOf('create new reply quote post upload send set install upgrade run archive recover draft modify');
const THING = anyOf(`user account profile member page post topic thread forum comment message item entry file image
  attachment issue ticket task bug order draft revision section session notification plugin link project change`);
const OBJECT =
  anyOf(`${THING}s? cart basket wishlist cache password all as read unread seen done solved patrolled spam to from
  this my me now up down do confirm admin ajax wp special selected`);

const phrase = (verb: string, objects = '{0,3}'): RegExp =>
  new RegExp(`^${OBJECT}{0,2}${verb}${OBJECT}${objects}$`, 'u');
const IS_LOG_OUT = phrase(LOG_OUT);
const IS_PLAIN = phrase(PLAIN_VERB);
const IS_LOOSE = phrase(LOOSE_VERB);
const IS_LOOSE_WITH_OBJECT = phrase(LOOSE_VERB, '{1,3}');
const IS_COMMAND = phrase(COMMAND);
const HAS_LOG_OUT = new RegExp(`(?:^| )${LOG_OUT}(?: |$)|(?:^| )(?:log|sign) (?:out|off)(?: |$)`, 'u');
const HAS_PLAIN_VERB = new RegExp(`^${PLAIN_VERB} | ${PLAIN_VERB}$|^(?:delete|destroy|remove)(?![ds]\\b|r)`, 'u');
/** Titles have these words, and the names of actions do not. */
const PROSE = /(^| )(a|an|the|how|why|what|when|you|and|or|with|without|in|on|of|for|vs|guide|tutorial|policy)( |$)/;

const READING_FOLDER = new RegExp(
  `^${anyOf(`docs? documentation manuals? guides? tutorials? help faq kb reference learn blog news articles? wiki tags?
    category glossary questions t threads`)}$`,
  'i',
);
const ID = /^\d+(-|$)|[.-]\d+$|^[\da-f-]{16,}$/i;
const BULK_FOLDER = /\/(bulk|batch)([-_]?actions?)?\//i;
const DATED = /\/(19|20)\d\d\/\d\d?\//;
const SCRIPT_ENDING = /\.(php\d?|aspx?|ashx|jspa?|do|action|cgi|pl|cfm)$/i;
const PAGE_ENDING = /\.(x?html?|md|json|txt|pdf)$/i;

const COMMAND_PARAM = /^(\w*action\d?|do|act|a|sa|op|operation|cmd|command|mode|task|func|function|_?method|event)$/i;
const ROUTE_PARAM = /^(r|route|q|path|page|p|view|title|module|controller)$/i;
const SUBJECT_PARAM = /^(q|s|query|search|term|keywords?|tags?|category|id|title|topic|name|sort|filter|status)$/i;
const TOKEN_PARAM = /nonce|[cx]srf|token$|^(sectok|sesskey|sesc|form_?(hash|key)|my_post_key|logoutkey)$/i;

const wordsOf = (text: string): string[] =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/\p{L}+/gu) ?? [];

interface Context {
  /** The name is probably an article's. */
  isTitle: boolean;
  /** There is an id or a query, which an action could act on. */
  hasTarget: boolean;
}

function namesAction(name: string, { isTitle, hasTarget }: Context): boolean {
  const words = wordsOf(name);
  if (words.length > 5) return false;
  const [joined, spaced] = [words.join(''), words.join(' ')];
  if (IS_LOG_OUT.test(joined)) return true;
  if (isTitle || PROSE.test(spaced)) return false;
  if (IS_PLAIN.test(joined) || HAS_LOG_OUT.test(spaced) || (words.length <= 3 && HAS_PLAIN_VERB.test(spaced)))
    return true;
  return (hasTarget ? IS_LOOSE : IS_LOOSE_WITH_OBJECT).test(joined);
}

/** Whether a path is where articles are kept: under `/docs/` or the like, under a date, or in a static file. */
export function isArticlePath(path: string): boolean {
  const folders = path.replace(/\/$/, '').split('/').slice(0, -1);
  return DATED.test(path) || PAGE_ENDING.test(path) || folders.some((name) => READING_FOLDER.test(name));
}

function pathNamesAction(path: string, hasQuery: boolean): boolean {
  const segments = path.split(/[/;!]/).filter(Boolean);
  const hasTarget = hasQuery || (!DATED.test(path) && segments.some((name) => ID.test(name)));
  const isArticle = isArticlePath(path);
  // A script adds the ticked rows to such a link, and without them it answers 404.
  const [lastVerb = ''] = wordsOf(segments.at(-1) ?? '');
  if (!isArticle && BULK_FOLDER.test(path) && IS_LOOSE.test(lastVerb)) return true;
  return segments.some((segment, index) => {
    const name = segment.replace(SCRIPT_ENDING, '').replace(PAGE_ENDING, '');
    const words = wordsOf(name);
    // `/wiki/Lock` and `/docs/edit-mode` are articles; `/wiki/Page/edit` and `/blog/delete-post/7` are not.
    const isFirstInFolder = READING_FOLDER.test(segments[index - 1] ?? '') || PAGE_ENDING.test(segment);
    const isStockName = IS_PLAIN.test(words.join('')) || IS_LOOSE.test(words.join(''));
    const isVerb = isStockName && (hasTarget || (words.length === 1 && !isFirstInFolder));
    return namesAction(name, { isTitle: isArticle && !isVerb && !SCRIPT_ENDING.test(segment), hasTarget });
  });
}

function isOneTimeToken(name: string, value: string): boolean {
  if (CURSOR_NAME.test(name) || PLACEHOLDER.test(value)) return false;
  // Joomla's token is the parameter's name, and phpBB's is a short `hash`.
  if (/^[\da-f]{32}$/.test(name) || (name === 'hash' && /^[\da-f]{8}$/.test(value))) return true;
  return TOKEN_PARAM.test(name) && (name.toLowerCase() !== 'token' || /\d|.{16}/.test(value));
}

function paramNamesAction(name: string, value: string): boolean {
  const [nameJoined, words] = [wordsOf(name).join(''), wordsOf(value)];
  if (IS_LOG_OUT.test(nameJoined) || IS_PLAIN.test(nameJoined.replace(/id$/, ''))) return true;
  if (IS_LOOSE.test(nameJoined) && !/^(block|flag|hide|stars?|like|pin)$/.test(nameJoined)) return true;
  if (COMMAND_PARAM.test(name)) {
    const isVerb = (word: string): boolean => IS_PLAIN.test(word) || IS_LOOSE.test(word);
    if (words.some(isVerb) || IS_COMMAND.test(words.join(''))) return true;
  }
  if (ROUTE_PARAM.test(name) && value.includes('/')) return pathNamesAction(value, true);
  // Anything else with a slash says where to come back to.
  const isTitle = SUBJECT_PARAM.test(name) || (!COMMAND_PARAM.test(name) && words.length > 2);
  return !value.includes('/') && namesAction(value, { isTitle, hasTarget: false });
}

/** An action may answer with a page or with data, and be named so. */
const isFileKind = (kind: Kind | null): boolean => kind !== null && kind !== 'html' && kind !== 'data';

/** Fetching such a file changes nothing, however its link is marked. Wikis mark each link that was written as a URL. */
export const namesPlainFile = (url: string): boolean => queryOf(url) === '' && isFileKind(kindByName(pathOf(url)));

/** Whether following a link while logged in might end the session or change something. */
export function looksLikeAction(url: string, linkText: string): boolean {
  const path = percentDecode(pathOf(url));
  const params = [...new URLSearchParams(queryOf(url).replaceAll(';', '&'))];
  const kind = kindByName(path.slice(path.lastIndexOf('/')));
  // An icon is often named after its action, and a file's token only signs it.
  if (kind === 'image' || kind === 'css' || kind === 'script' || kind === 'font')
    return params.some(
      ([name, value]) => (COMMAND_PARAM.test(name) || IS_PLAIN.test(name)) && paramNamesAction(name, value),
    );
  const isFile = isFileKind(kind);
  if (params.some(([name, value]) => (!isFile && isOneTimeToken(name, value)) || paramNamesAction(name, value)))
    return true;
  if (path.endsWith('/post-new.php') || pathNamesAction(path, params.length > 0)) return true;
  const isTitle = params.length === 0 && isArticlePath(path) && !ID.test(path.split('/').at(-1) ?? '');
  return namesAction(linkText, { isTitle, hasTarget: false });
}

/** For a link's URL or text. */
export const namesLogOut = (text: string): boolean => HAS_LOG_OUT.test(wordsOf(percentDecode(text)).join(' '));

/** Merely opening some of WordPress's makes a draft or changes a setting. Its ordinary pages use the other scripts there. */
const ADMIN_SCREEN = /\/wp-admin(\/((network|user)\/)?((?!admin-ajax|load-)[\w-]+\.php)?)?$/;

export const isAdminScreen = (url: string): boolean => ADMIN_SCREEN.test(pathOf(url));
