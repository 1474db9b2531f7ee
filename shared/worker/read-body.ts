import { hash } from 'node:crypto';
import { unpack } from '../fetch/unpack.ts';
import type { Head } from '../model/answer.ts';
import { CensusError } from '../model/census-error.ts';
import type { Format } from '../model/document.ts';
import { toLinkList } from '../model/link-list.ts';
import type { Visit } from '../model/visit.ts';
import { readDocument } from '../read/readers.ts';
import { checkDocument } from '../rules/rules.ts';
import { type WarcRecord, warcRecord } from '../storage/warc-record.ts';
import { redactor, type SecretParam } from '../url/secret-params.ts';
import { linksWorthKeeping, pageFacts, type ReadSettings } from './page-facts.ts';
import { redactAll, redactBytes } from './redaction.ts';
import { wordingOf } from './text-hashes.ts';

/** Plain data, so that it can go to another thread. */
export interface BodyJob {
  url: string;
  format: Format;
  head: Head;
  /** As received. */
  body: Uint8Array;
  settings: ReadSettings;
  secretParams: SecretParam[];
  isWatched?: boolean;
  /** `null` if the page is not to be stored. */
  archiving: { time: string; secrets: string[] } | null;
}

export interface BodyReading {
  /** What the body adds to its visit, or changes in it. */
  visit: Partial<Visit>;
  record?: WarcRecord;
  /** What a reader threw. */
  error?: unknown;
}

export type BodyReader = (job: BodyJob) => Promise<BodyReading>;

/** All the work that a body takes: unpacks, reads, checks and archives it. It is also the entry of the pool's threads. */
export async function readBody(job: BodyJob): Promise<BodyReading> {
  const { url, format, head, settings, archiving } = job;
  const received = Buffer.from(job.body.buffer, job.body.byteOffset, job.body.length);
  const body = unpack(head, received);
  if (typeof body === 'string') return { visit: { outcome: 'unsure', reason: body, kind: null, bytes: null } };
  const bytes = body.length;
  try {
    const redact = job.secretParams.length > 0 ? redactor(job.secretParams) : null;
    const written = await readDocument(format, url, head, body);
    const document = redact ? redactAll(written, redact) : written;
    const page = document.text === undefined ? undefined : pageFacts(url, document, body, settings);
    if (page && job.isWatched) page.wording = wordingOf(url, document.text ?? '');
    const findings = checkDocument(document, url);
    const links = toLinkList(linksWorthKeeping(url, document, settings));
    const visit = {
      bytes,
      page,
      links,
      findings,
      sitemaps: document.sitemaps,
      isCutShort: document.isCutShort || undefined,
    };
    if (!page || !archiving || (settings.focus.length > 0 && !page.isOnTopic)) return { visit };
    // A page that repeats a secret is stored unpacked, and without it.
    const redacted = redact ? redactBytes(body, redact) : body;
    const unpacked = { ...head, headers: { ...head.headers, 'content-encoding': undefined } };
    const reply = redacted === body ? { head, body: received } : { head: unpacked, body: redacted };
    const sha256 = reply.body === body ? page.digest : hash('sha256', reply.body);
    return { visit, record: warcRecord({ url, ...reply, sha256, time: archiving.time }, archiving.secrets) };
  } catch (error) {
    const reason = error instanceof CensusError ? 'damaged-body' : 'crawler-error';
    return { visit: { outcome: 'unsure', reason, bytes }, error };
  }
}
