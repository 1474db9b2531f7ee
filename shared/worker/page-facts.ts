import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { Document } from '../model/document.ts';
import type { Link } from '../model/link.ts';
import { keptFragment, keptUrl } from '../model/link-list.ts';
import type { DocumentFacts, PageFacts } from '../model/visit.ts';
import { WordCounter } from '../read/word-counter.ts';
import type { Settings } from '../settings/settings.ts';
import { anchorSpellings, needsAnchor } from '../url/fragment.ts';
import { routeOf, withoutHash } from '../url/route.ts';
import { shapeHash } from './text-hashes.ts';

const LOG_IN_FORM_CHARACTERS = 1500;
const NOTICE_LENGTH = { written: 5000, withoutSpace: 600 };
const NOTICE =
  /maintenance|temporarily (unavailable|offline|down|closed)|right back|back (soon|shortly)|wartung|mantenimiento|manuten[zç]|onderhoud|メンテナンス|维护|технические работы/i;

function isNotice(title: string, text: string): boolean {
  if (text.length > NOTICE_LENGTH.written || !NOTICE.test(`${title} ${text}`)) return false;
  return text.replace(/\s+/g, '').length < NOTICE_LENGTH.withoutSpace;
}

export type ReadSettings = Pick<Settings, 'words' | 'focus' | 'fragments' | 'render'>;

/** The words and the topic of the crawl that was last read for. */
let compiled = { key: '', words: new WordCounter([]), focus: new WordCounter([]) };

function wordsIn(text: string, settings: ReadSettings): Pick<PageFacts, 'words' | 'isOnTopic'> {
  const key = JSON.stringify([settings.words, settings.focus]);
  if (key !== compiled.key)
    compiled = { key, words: new WordCounter(settings.words), focus: new WordCounter(settings.focus) };
  return { words: compiled.words.count(text), isOnTopic: compiled.focus.count(text).some((count) => count > 0) };
}

export function anchorLines({ anchors = [] }: Document, { fragments }: ReadSettings): string {
  return fragments ? anchors.filter((anchor) => !anchor.includes('\n')).join('\n') : '';
}

export function documentFacts({ text = '', mimeType = '' }: Document, settings: ReadSettings): DocumentFacts {
  return { ...wordsIn(text, settings), mimeType };
}

/** The few facts that the census keeps of a page. */
export function pageFacts(url: string, document: Document, body: Buffer, settings: ReadSettings): PageFacts {
  const { text = '', title = '', writtenLinks = '', hasPasswordField = false, canonical } = document;
  const digest = hash('sha256', body);
  return {
    // A slice would keep the whole page in memory.
    title: Buffer.from(title).toString(),
    ...wordsIn(text, settings),
    anchors: anchorLines(document, settings),
    refresh: document.refresh,
    digest,
    // Pages without words are alike only if their bytes are.
    contentHash: /\S/.test(text) ? hash('sha1', `${title}\0${text}\0${writtenLinks}`, 'base64') : digest,
    isNoindex: document.isNoindex || undefined,
    // All routes of an app inherit the canonical link of the page that was served.
    canonical: canonical && canonical !== url && canonical !== withoutHash(url) ? keptUrl(canonical) : undefined,
    shapeHash: shapeHash(url, text, digest),
    linkHash: crc32(writtenLinks) | 0,
    isBlank: (document.links.length === 0 && text.trim() === '') || undefined,
    isNotice: isNotice(title, text) || undefined,
    isLogInForm: hasPasswordField && text.replace(/\s+/g, '').length < LOG_IN_FORM_CHARACTERS,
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
    if (link.fragment !== '' && routeOf(link.fragment) !== '') link.route = keptFragment(link.fragment);
    if (!fragments || (link.fragment !== '' && !needsAnchor(link.fragment))) link.fragment = '';
    if (link.url !== url || document.anchors === undefined) return !link.malformed;
    if (link.fragment === '') return isRendered && link.route !== undefined;
    anchors ??= new Set(document.anchors);
    return !anchorSpellings(link.fragment).some((name) => anchors?.has(name));
  });
}
