import { hash } from 'node:crypto';
import { isWallPage } from '../fetch/bot-wall.ts';
import { unpack } from '../fetch/unpack.ts';
import { basisOf } from '../fetch/validation.ts';
import type { Head } from '../model/answer.ts';
import { CensusError } from '../model/census-error.ts';
import { type Document, isExtra, UnreadDocument } from '../model/document.ts';
import { isDocumentKind } from '../model/kind.ts';
import { toLinkList } from '../model/link-list.ts';
import { verdictOf } from '../model/verdict.ts';
import { readDocument } from '../read/readers.ts';
import { checkDocument } from '../rules/rules.ts';
import { LARGE_BYTES, RENDERED_TYPE, type Reply } from '../storage/warc-record.ts';
import { pageAt, withoutHash } from '../url/route.ts';
import { type BodyJob, type BodyReading, bodyOf, isToBeStored, unreadVisit, withRecord } from './body-job.ts';
import { readOtherPage } from './other-sites/other-page.ts';
import { anchorLines, documentFacts, linksWorthKeeping, pageFacts } from './page-facts.ts';
import { wordingOf } from './page-wording.ts';

/** With its white space. Only the markup of shorter pages is searched for a challenge. */
const LONGEST_WALL_TEXT = 3000;

const renderedHead = (head: Head): Head => ({ ...head, headers: { ...head.headers, 'content-type': RENDERED_TYPE } });

/** A router may change the address after the page has loaded its files, whose relative URLs still lead from the old one. */
async function keepServedTargets(
  { links }: Document,
  url: string,
  movedTo: string,
  head: Head,
  body: Buffer,
): Promise<void> {
  const served = (await readDocument('html', url, head, body)).links;
  const moved = (await readDocument('html', movedTo, head, body)).links;
  const targets = new Map(moved.map((link, index) => [link.url, served[index]?.url]));
  for (const link of links) if (link.url !== movedTo) link.url = targets.get(link.url) ?? link.url;
}

/** All the work that a body takes: unpacks, reads and checks it, and archives a small one. `withRecord` does the rest. */
export async function readBody(job: BodyJob): Promise<BodyReading> {
  if (job.ofOtherPage)
    return {
      visit: { otherPage: await readOtherPage(job.url, job.head, bodyOf(job), job.ofOtherPage === 'all') },
    };
  const reading = await examine(job);
  // The reading thread is what a crawl of large pages waits for, so the caller hands those to zlib's threads.
  return job.body.length < LARGE_BYTES ? withRecord(job, reading) : reading;
}

async function examine(job: BodyJob): Promise<BodyReading> {
  const { url, format, head, settings, archiving, rendered } = job;
  const received = bodyOf(job);
  const body = unpack(head, received);
  if (typeof body === 'string')
    return { visit: { ...unreadVisit(format, body), ...(!isExtra(format) && { kind: null }), bytes: null } };
  const bytes = body.length;
  const fileDigest = isDocumentKind(format) && bytes > 0 ? hash('sha256', body) : undefined;
  try {
    const shown = rendered ? Buffer.from(rendered.html) : body;
    const base = rendered ? withoutHash(rendered.location) : url;
    // Links that are yet to be changed must come one by one.
    const document = await readDocument(format, base, rendered ? renderedHead(head) : head, shown);
    if (rendered && base !== withoutHash(url)) await keepServedTargets(document, withoutHash(url), base, head, body);
    if (job.wantsDocument) return { visit: {}, document };
    const mayBeWall = format === 'html' && !head.source && (document.text ?? '').length < LONGEST_WALL_TEXT;
    if (mayBeWall && isWallPage(head.status, shown.toString('latin1')))
      return { visit: { ...verdictOf({ cause: 'bot-wall' }), kind: null, bytes: null } };
    const page = format === 'html' ? pageFacts(url, document, shown, settings) : undefined;
    const facts = isDocumentKind(format) ? documentFacts(document, settings) : undefined;
    if (page && rendered) page.renderedAt = pageAt(rendered.location);
    if (page && job.isWatched) page.wording = wordingOf(url, document.text ?? '');
    const findings = checkDocument(document, url);
    const links = toLinkList(linksWorthKeeping(base, document, settings, rendered !== undefined));
    const visit = {
      bytes,
      reason: document.unread ?? null,
      page,
      document: facts,
      fileDigest,
      isManifest: format === 'manifest' || undefined,
      svgIds: format === 'svg' && document.anchors ? anchorLines(document, settings) : undefined,
      links,
      findings,
      sitemaps: document.sitemaps,
      uncheckedLines: document.uncheckedLines,
      isCutShort: document.isCutShort || undefined,
    };
    const { hasScripts, isNearlyEmpty } = document;
    // Only HTML says whether it has scripts.
    const needsBrowser = settings.render === 'always' ? hasScripts !== undefined : hasScripts && isNearlyEmpty;
    const reading = { visit, needsBrowser };
    if (!archiving || !isToBeStored(format, visit, settings)) return reading;
    const basis = archiving.requestDigest && basisOf(head, body, received);
    const reply: Reply = {
      url,
      head,
      body: Buffer.alloc(0),
      sha256: (received === shown && (page?.digest ?? fileDigest)) || hash('sha256', received),
      time: archiving.time,
      reuse: basis ? `${basis} ${archiving.requestDigest}` : undefined,
      rendered: rendered && shown,
      location: rendered && base !== withoutHash(url) ? new URL(base).href : undefined,
    };
    const documentText = facts && archiving.hasSecrets ? JSON.stringify(document) : undefined;
    const unstored = { reply, unpacked: body === received ? undefined : body, documentText };
    return { visit, needsBrowser, unstored };
  } catch (error) {
    if (error instanceof UnreadDocument) return { visit: { reason: error.reason, bytes, fileDigest } };
    const reason = error instanceof CensusError ? 'damaged-body' : 'crawler-error';
    return { visit: { ...unreadVisit(format, reason), bytes }, error };
  }
}
