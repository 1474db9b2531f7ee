import { hash } from 'node:crypto';
import type { Document } from '../model/document.ts';
import type { Link } from '../model/link.ts';
import { keptFragment, keptUrl } from '../model/link-list.ts';
import type { DocumentFacts, PageFacts } from '../model/visit.ts';
import { detach } from '../read/excerpt.ts';
import { pageFingerprint } from '../read/fingerprint.ts';
import { WordCounter } from '../read/word-counter.ts';
import type { Settings } from '../settings/settings.ts';
import { anchorSpellings, needsAnchor } from '../url/fragment.ts';
import { routeOf, withoutHash } from '../url/route.ts';
import { signsOf } from './page-signs.ts';
import { pageHashes } from './text-hashes.ts';

export type ReadSettings = Pick<Settings, 'words' | 'focus' | 'fragments' | 'render' | 'expect'>;

/** The words and the topic of the crawl that was last read for. */
let counters = { words: new WordCounter([]), focus: new WordCounter([]) };

function wordsIn(text: string, { words, focus }: ReadSettings): Pick<PageFacts, 'words' | 'isOnTopic'> {
  if (!counters.words.counts(words) || !counters.focus.counts(focus))
    counters = { words: new WordCounter(words), focus: new WordCounter(focus) };
  return { words: counters.words.count(text), isOnTopic: counters.focus.count(text).some((count) => count > 0) };
}

export function anchorLines({ anchors = [] }: Document, { fragments }: ReadSettings): string {
  return fragments ? detach(anchors.filter((anchor) => !anchor.includes('\n')).join('\n')) : '';
}

export function documentFacts(
  { text = '', mimeType = '', properties }: Document,
  settings: ReadSettings,
): DocumentFacts {
  return { ...wordsIn(text, settings), mimeType, properties };
}

/** In any letter case, however it is spaced, and with either kind of apostrophe. */
function shows(text: string, wanted: string): boolean {
  const plain = (one: string): string =>
    one
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s\u00ad]/g, '')
      .replaceAll('’', "'");
  return plain(text).includes(plain(wanted));
}

/** The few facts that the census keeps of a page. */
export function pageFacts(url: string, document: Document, body: Buffer, settings: ReadSettings): PageFacts {
  const { text = '', title = '', canonical: named } = document;
  const digest = hash('sha256', body);
  // Spreading these would make the object several times slower to build.
  const { words, isOnTopic } = wordsIn(text, settings);
  const { contentHash, shapeHash, linkHash } = pageHashes(url, document, digest);
  // All routes of an app inherit the canonical link of the page that was served.
  const canonical = named && named !== url && named !== withoutHash(url) ? keptUrl(named) : undefined;
  const { look, sign } = signsOf(url, document, body, { contentHash, linkHash, canonical });
  return {
    // A slice would keep the whole page in memory.
    title: Buffer.from(title).toString(),
    words,
    isOnTopic,
    anchors: anchorLines(document, settings),
    refresh: document.refresh,
    digest,
    contentHash,
    fingerprint: pageFingerprint(document),
    hasMain: document.hasMain,
    dateModified: document.dateModified,
    isNoindex: document.isNoindex || undefined,
    isNofollow: document.isNofollow || undefined,
    software: document.software,
    canonical,
    namesItself: (named !== undefined && canonical === undefined) || undefined,
    shapeHash,
    linkHash,
    showsExpected: (settings.expect !== undefined && shows(`${title} ${text}`, settings.expect)) || undefined,
    isBlank: (document.links.length === 0 && text.trim() === '') || undefined,
    look,
    sign,
  };
}

/** A link to the page itself matters only if its fragment is missing, and that is known here, or if it is an app's route. */
export function linksWorthKeeping(
  url: string,
  document: Document,
  { fragments }: ReadSettings,
  isRendered: boolean,
): Link[] {
  let anchors: Set<string> | undefined;
  return document.links.filter((link) => {
    if (link.fragment !== '' && routeOf(link.fragment) !== '') link.route = detach(keptFragment(link.fragment));
    if (!fragments || (link.fragment !== '' && !needsAnchor(link.fragment))) link.fragment = '';
    if (link.url !== url || document.anchors === undefined) return !link.malformed;
    if (link.fragment === '') return isRendered && link.route !== undefined;
    anchors ??= new Set(document.anchors);
    return !anchorSpellings(link.fragment).some((name) => anchors?.has(name));
  });
}
