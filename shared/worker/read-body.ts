import { hash } from 'node:crypto';
import { isWallPage } from '../fetch/bot-wall.ts';
import { unpack } from '../fetch/unpack.ts';
import { basisOf } from '../fetch/validation.ts';
import type { Head } from '../model/answer.ts';
import { CensusError } from '../model/census-error.ts';
import { type Document, type Format, isExtra, UnreadDocument } from '../model/document.ts';
import { isDocumentKind } from '../model/kind.ts';
import { toLinkList } from '../model/link-list.ts';
import type { Reason } from '../model/reason.ts';
import { verdictOf } from '../model/verdict.ts';
import type { Visit } from '../model/visit.ts';
import { readDocument } from '../read/readers.ts';
import type { Snapshot } from '../render/renderer.ts';
import { checkDocument } from '../rules/rules.ts';
import { LARGE_BYTES, RENDERED_TYPE, type Reply, type WarcRecord, warcRecord } from '../storage/warc-record.ts';
import { pageAt, withoutHash } from '../url/route.ts';
import { readOtherPage } from './other-sites/other-page.ts';
import { anchorLines, documentFacts, linksWorthKeeping, pageFacts, type ReadSettings } from './page-facts.ts';
import { wordingOf } from './page-wording.ts';

/** Plain data, so that it can go to another thread. */
export interface BodyJob {
  url: string;
  format: Format;
  head: Head;
  /** As received. */
  body: Uint8Array;
  settings: ReadSettings;
  isWatched?: boolean;
  /** Asks for what the reader made of it, and nothing else. */
  wantsDocument?: boolean;
  /** For another site's page: how much of it `body` is. */
  ofOtherPage?: 'start' | 'all';
  /** What the browser made of the body. It is read in the body's place. */
  rendered?: Pick<Snapshot, 'html' | 'location'>;
  /** `null` if the page is not to be stored. */
  archiving: { time: string; hasSecrets?: boolean; requestDigest?: string } | null;
}

/** What a record is made of, once the crawl's secrets are out of it. */
export interface Unstored {
  reply: Reply;
  /** Absent if the body was not packed. */
  unpacked?: Uint8Array;
  /** All that was read in a PDF or office file. */
  documentText?: string;
}

export interface BodyReading {
  /** What the body adds to its visit, or changes in it. */
  visit: Partial<Visit>;
  document?: Document;
  record?: WarcRecord;
  /** In place of `record`, until that is made. */
  unstored?: Unstored;
  needsBrowser?: boolean;
  /** What a reader threw. */
  error?: unknown;
}

/** With its white space. Only the markup of shorter pages is searched for a challenge. */
const LONGEST_WALL_TEXT = 3000;

export type BodyReader = (job: BodyJob) => Promise<BodyReading>;

/** A thread is given plain bytes. They are not copied. */
const bodyOf = ({ body }: BodyJob): Buffer => Buffer.from(body.buffer, body.byteOffset, body.length);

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

/** What it means for a file's visit that its body could not be read. */
export function unreadVisit(format: Format, fault: Reason): Partial<Visit> {
  if (!isExtra(format) || fault === 'crawler-error') return verdictOf({ cause: fault });
  return verdictOf({ cause: fault === 'too-large' ? 'document-too-large' : 'document-damaged' });
}

/** Every file whose links were read, so that a report knows them all. A sitemap is no URL of the census. */
export function isToBeStored(
  format: Format,
  { page, document, links }: Partial<Visit>,
  { focus }: ReadSettings,
): boolean {
  const isOffTopic = focus.length > 0 && (page ?? document)?.isOnTopic === false;
  return links !== undefined && format !== 'sitemap' && !isOffTopic;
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

/** Makes the record of a reading, unless secrets must first be taken out. The body is the job's, and need not travel back. */
export async function withRecord(job: BodyJob, reading: BodyReading): Promise<BodyReading> {
  if (!reading.unstored) return reading;
  reading.unstored.reply.body = bodyOf(job);
  if (job.archiving?.hasSecrets) return reading;
  reading.record = await warcRecord(reading.unstored.reply);
  reading.unstored = undefined;
  return reading;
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
