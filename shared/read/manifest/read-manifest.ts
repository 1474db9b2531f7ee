import { type Document, type DocumentSource, UnreadDocument } from '../../model/document.ts';
import type { Link } from '../../model/link.ts';
import { LineCounter } from '../line-counter.ts';
import { LinkResolver } from '../link-resolver.ts';

const SOURCE = /"src"\s*:\s*("(?:[^"\\]|\\.)*")/g;

/** A browser passes over a member of the wrong type (Web Application Manifest, "Processing the manifest"). */
const memberOf = (object: unknown, name: string): unknown => (object as Record<string, unknown> | null)?.[name];
const listIn = (object: unknown, name: string): unknown[] => [memberOf(object, name)].filter(Array.isArray).flat();

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UnreadDocument('document-damaged');
  }
}

/** Reads a web manifest's icons, its shortcuts' icons and its screenshots. They lead from the manifest, not from the page. */
export function readManifest(body: Uint8Array, { url }: DocumentSource): Document {
  // It is UTF-8, whatever its headers say.
  const text = new TextDecoder().decode(body);
  const manifest = parsed(text);
  const images = [
    ...[manifest, ...listIn(manifest, 'shortcuts')].flatMap((owner) => listIn(owner, 'icons')),
    ...listIn(manifest, 'screenshots'),
  ];
  const sources = new Set(images.map((image) => memberOf(image, 'src')));
  const [resolver, lines] = [new LinkResolver(url), new LineCounter(text)];
  const links: Link[] = [];
  // JSON.parse keeps no lines, so each value is found again where it is written.
  for (const { 1: written = '', index } of text.matchAll(SOURCE)) {
    const source = parsed(written) as string;
    const link = sources.has(source) && source.trim() !== '' && resolver.resolve(source, lines.lineAt(index), '');
    if (link) links.push({ ...link, fragment: '', isLoaded: true });
  }
  return { links, isCutShort: resolver.isExhausted };
}
