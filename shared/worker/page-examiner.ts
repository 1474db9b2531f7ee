import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { contentType } from '../fetch/content-type.ts';
import { type Head, header } from '../model/answer.ts';
import type { Link } from '../model/link.ts';
import { type LinkList, toLinkList } from '../model/link-list.ts';
import type { PageFacts } from '../model/visit.ts';
import { type Page, readPage } from '../read/html/read-page.ts';
import { refreshLink } from '../read/html/refresh.ts';
import { WordCounter } from '../read/word-counter.ts';
import type { Settings } from '../settings/settings.ts';
import { anchorSpellings, needsAnchor } from '../url/fragment.ts';
import { textHashes } from './text-hashes.ts';

const LOG_IN_FORM_CHARACTERS = 1500;

export interface Examined {
  page: PageFacts;
  links: LinkList;
}

/** Turns a page's bytes into the few facts that the census keeps. */
export interface Examiner {
  examine(url: string, head: Pick<Head, 'headers'>, body: Buffer): Examined | Promise<Examined>;
  /** Frees what it holds, once no page is left to read. */
  close?(): void;
}

export class PageExaminer implements Examiner {
  private readonly words: WordCounter;
  private readonly focus: WordCounter | null;
  private readonly checksFragments: boolean;

  constructor(settings: Settings) {
    this.words = new WordCounter(settings.words);
    this.focus = settings.focus.length > 0 ? new WordCounter(settings.focus) : null;
    this.checksFragments = settings.fragments;
  }

  examine(url: string, head: Pick<Head, 'headers'>, body: Buffer): Examined {
    const { charset, isXhtml } = contentType(head);
    const page = readPage(body, { url, charset, xhtml: isXhtml });
    const refresh = header(head, 'refresh');
    const headerLink = refresh === undefined ? null : refreshLink(refresh, url);
    if (headerLink) page.links.unshift(headerLink);

    const digest = hash('sha256', body);
    const facts: PageFacts = {
      // A slice would keep the whole page in memory.
      title: Buffer.from(page.title).toString(),
      words: this.words.count(page.text),
      anchors: this.checksFragments ? page.anchors.filter((anchor) => !anchor.includes('\n')).join('\n') : '',
      digest,
      ...textHashes(url, page.text, digest),
      linkHash: crc32(page.writtenLinks) | 0,
      isOnTopic: this.focus?.count(page.text).some((count) => count > 0) ?? false,
      isLogInForm: page.hasPasswordField && page.text.replace(/\s+/g, '').length < LOG_IN_FORM_CHARACTERS,
    };
    return { page: facts, links: toLinkList(this.linksWorthKeeping(url, page)) };
  }

  /** A link to the page itself matters only if its fragment is missing, and that is known here. */
  private linksWorthKeeping(url: string, page: Page): Link[] {
    let anchors: Set<string> | undefined;
    return page.links.filter((link) => {
      if (!this.checksFragments || (link.fragment !== '' && !needsAnchor(link.fragment))) link.fragment = '';
      if (link.url !== url) return true;
      if (link.fragment === '') return false;
      anchors ??= new Set(page.anchors);
      return !anchorSpellings(link.fragment).some((name) => anchors?.has(name));
    });
  }
}
