import { hash } from 'node:crypto';
import { contentType } from '../../fetch/content-type.ts';
import { unpack } from '../../fetch/unpack.ts';
import type { Head } from '../../model/answer.ts';
import { type Capture, isTextType } from '../../model/archive.ts';
import type { SentRequest } from '../../storage/archive-records.ts';
import type { Spool } from '../../storage/spool.ts';
import { type Reply, responseHead, type WarcRecord, warcRecord } from '../../storage/warc-record.ts';
import { mapStrings } from '../secrets-edge.ts';
import type { WorkerTools } from '../task-runner.ts';

/** A capture on its way to the archive, without the crawl's secrets. */
export interface Captured {
  capture: Capture;
  record?: WarcRecord;
  request: SentRequest;
  /** Holds a large body. `record` then has only the start. */
  spool?: Spool;
}

export interface Download {
  url: string;
  request: SentRequest;
  head: Head;
  /** As received. Empty beside a spool. */
  body: Buffer;
  sha256?: string;
  spool?: Spool;
  /** All that was read in a PDF or office file, if the crawl has secrets. */
  documentText?: string;
}

function withoutSecrets({ edge }: WorkerTools, reply: Reply, documentText: string | undefined): Reply | null {
  if (edge.isEmpty) return reply;
  const unpacked = unpack(reply.head, reply.body);
  if (typeof unpacked === 'string') return null;
  // A placeholder can take a secret's place in text. It would spoil any other file.
  const isText = isTextType(contentType(reply.head).type);
  return edge.storable({ reply, unpacked, documentText: documentText ?? (isText ? undefined : '') }, reply.url);
}

/** Makes the record of an answer that is kept for replay alone. */
export async function captureOf(tools: WorkerTools, download: Download): Promise<Captured> {
  const { edge, backend } = tools;
  const { head, body, spool, sha256 = hash('sha256', body) } = download;
  const url = edge.hideUrl(download.url);
  const request = mapStrings(download.request, edge.hide);
  const capture = { url, status: head.status, mime: contentType(head).type || 'unk', post: request.body };
  const time = new Date(backend.clock.now()).toISOString();
  const reply = withoutSecrets(tools, { url, head, body, sha256, time }, download.documentText);
  if (!reply) return { capture: { ...capture, reason: 'holds-secret' }, request, spool };
  if (!spool) return { capture, request, record: await warcRecord(reply) };
  const gzipped = spool.begin(responseHead(reply, spool.bytes));
  return { capture, request, spool, record: { gzipped, bodyBytes: spool.bytes, time, digest: `sha256:${sha256}` } };
}
