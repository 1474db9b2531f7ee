import type { Format } from '../model/document.ts';
import { documentFormat, type Kind, MANIFEST_TYPE } from '../model/kind.ts';

const START_LENGTH = 16_384;
const MAY_BE_READ = /\.(svg|xml|rss|atom)$/i;
const MANIFEST_MEMBER = /"(icons|screenshots|start_url)"\s*:/;
/** What may stand before the root: a declaration, comments, a DTD and its entities. */
const PROLOG = /<!--.*?(?:-->|$)|<[?!][^<>]*/gs;

/** Whether a file's name or type leaves it open that it is a feed or an SVG file. */
export const mayBeRead = (name: string): boolean => MAY_BE_READ.test(name);

/** Without its prefix. Empty if there is none near the start. */
export const rootName = (xml: string): string =>
  /<(?:[\w.-]+:)?([\w.-]+)/.exec(xml.slice(0, START_LENGTH).replace(PROLOG, ''))?.[1] ?? '';

function formatByRoot(start: Buffer): Format | null {
  // Without its NULs, UTF-16 reads as ASCII.
  const xml = start.toString('latin1', 0, START_LENGTH).replaceAll('\0', '');
  const root = rootName(xml);
  if (root === 'svg') return 'svg';
  return root === 'rss' || root === 'feed' || (root === 'RDF' && /<(\w+:)?channel\b/.test(xml)) ? 'feed' : null;
}

export interface FileFacts {
  kind: Kind;
  /** Its content type, without parameters. */
  type: string;
  path: string;
  /** The name under which a browser would save it, if that is not the path's. */
  savedAs?: string;
  /** A page loads it. Only that tells a web manifest from a sample of one. */
  isLoaded?: boolean;
  /** Its first bytes, unpacked; `null` if they have not come yet. */
  start: () => Buffer | null;
}

/** What a file of the site is read as; `null` if it is not read. `'start'`: only its first bytes can tell. */
export function formatOf(
  { kind, type, path, savedAs, isLoaded, start }: FileFacts,
  documents: boolean,
): Format | 'start' | null {
  if (kind === 'html' || kind === 'css') return kind;
  if (documentFormat(kind, savedAs || path, type)) return documents ? (kind === 'pdf' ? 'pdf' : 'doc') : null;
  if (type === 'image/svg+xml') return 'svg';
  if (type === MANIFEST_TYPE || (isLoaded && path.endsWith('.webmanifest'))) return 'manifest';
  const isLoadedJson = isLoaded && (type.endsWith('json') || path.endsWith('.json'));
  if (!isLoadedJson && !/[/+]xml$/.test(type) && !mayBeRead(path)) return null;
  const bytes = start();
  if (bytes === null) return 'start';
  if (!isLoadedJson) return formatByRoot(bytes);
  return MANIFEST_MEMBER.test(bytes.toString('latin1', 0, START_LENGTH)) ? 'manifest' : null;
}
