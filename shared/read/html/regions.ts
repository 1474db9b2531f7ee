import { Attribute, type TagAttributes } from './attributes.ts';
import { htmlTag, type Tag, Trait } from './tags.ts';

/** Where in a page an element stands, one bit each. Its content inherits them. */
export enum Region {
  /** Not the page's own content: a menu, the site's header, footer or sidebar, a dialog, or `noscript`. */
  frame = 1 << 0,
  main = 1 << 1,
  /** A `header`, `footer` or `aside` in here belongs to the content (HTML Accessibility API Mappings). */
  section = 1 << 2,
}

const BY_ROLE = new Map<string, number>([
  ...'navigation menu menubar banner contentinfo complementary search dialog alertdialog'
    .split(' ')
    .map((role) => [role, Region.frame] as const),
  ['main', Region.main | Region.section],
  ['article', Region.section],
  ['region', Region.section],
]);
/** `main`, `article`, `search` and `dialog` have the roles of their names. */
const BY_TAG = new Map([...BY_ROLE, ['section', Region.section]]);
const AROUND_CONTENT = new Set(['header', 'footer', 'aside']);

/** The region of an element's content, given that of its parent. */
export function regionOf(tag: Tag, attributes: TagAttributes, outer: number): number {
  const own = attributes.has(Attribute.role) ? BY_ROLE.get(attributes.keyword(Attribute.role)) : undefined;
  if (own === undefined && !(tag.traits & Trait.landmark)) return outer;
  const isContent = AROUND_CONTENT.has(tag.name) && outer & Region.section;
  const region = own ?? BY_TAG.get(tag.name) ?? (isContent ? 0 : Region.frame);
  // A `header` or `nav` that was never closed does not take the content with it.
  return region & Region.main ? region : region | outer;
}

/** What tells whether content is all there, besides its words. One bit each. */
export enum Sign {
  /** It has a `main` element. Only that is the page's own content then. */
  main = 1 << 0,
  /** It shows another page in a frame. */
  frame = 1 << 1,
  /** A heading, a picture, a form's field or any link, which a placeholder seldom has. */
  substance = 1 << 2,
  /** An element without text that a script can find and fill. */
  vacancy = 1 << 3,
  /** An element that frameworks put an app into, with no more than plain text in it. */
  fallback = 1 << 4,
  /** Such an element, empty, under a name that is for the whole app and not for a widget or a dialog. */
  root = 1 << 5,
}

const MAIN = htmlTag('main');
const APP_ROOT = /^_*([a-z]+[-_])?(?:app|root|next|nuxt|gatsby|svelte)$/i;

/** The sign that an element gives if it stays without text, or 0. With `fallback`, plain text does not fill it. */
export function slotOf(tag: Tag, attributes: TagAttributes): number {
  if (tag.traits & Trait.list || tag === MAIN) return Sign.vacancy;
  if (!(tag.traits & Trait.container)) return 0;
  const name = tag.traits & Trait.custom ? tag.name : attributes.value(Attribute.id);
  if (name === '') return 0;
  const root = APP_ROOT.exec(name);
  return root ? Sign.vacancy | Sign.fallback | (root[1] ? 0 : Sign.root) : Sign.vacancy;
}
