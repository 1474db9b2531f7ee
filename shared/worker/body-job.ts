import type { Head } from '../model/answer.ts';
import { type Document, type Format, isExtra } from '../model/document.ts';
import type { Reason } from '../model/reason.ts';
import { verdictOf } from '../model/verdict.ts';
import type { Visit } from '../model/visit.ts';
import type { Snapshot } from '../render/renderer.ts';
import { type Reply, type WarcRecord, warcRecord } from '../storage/warc-record.ts';
import type { ReadSettings } from './page-facts.ts';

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

export type BodyReader = (job: BodyJob) => Promise<BodyReading>;

/** A thread is given plain bytes. They are not copied. */
export const bodyOf = ({ body }: BodyJob): Buffer => Buffer.from(body.buffer, body.byteOffset, body.length);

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

/** Makes the record of a reading, unless secrets must first be taken out. The body is the job's, and need not travel back. */
export async function withRecord(job: BodyJob, reading: BodyReading): Promise<BodyReading> {
  if (!reading.unstored) return reading;
  reading.unstored.reply.body = bodyOf(job);
  if (job.archiving?.hasSecrets) return reading;
  reading.record = await warcRecord(reading.unstored.reply);
  reading.unstored = undefined;
  return reading;
}
