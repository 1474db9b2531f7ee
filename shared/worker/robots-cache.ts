import { hash } from 'node:crypto';
import type { Fetcher } from '../fetch/fetcher.ts';
import { unpack } from '../fetch/unpack.ts';
import { judge } from '../fetch/verdict.ts';
import { type Answer, isSuccess } from '../model/answer.ts';
import type { Backend } from '../model/ports.ts';
import type { Reason } from '../model/reason.ts';
import { ROBOTS_BYTES, type Robots, readRobots } from '../read/robots/robots.ts';
import { createPackedJson, readPackedJson } from '../storage/packed-json.ts';
import { redactBytes } from './redaction.ts';

/** RFC 9309, 2.3.1.2. */
const MOST_REDIRECTS = 5;
/** After these the server was reached, so its silence is about robots.txt. */
const REACHED: Reason[] = ['timeout', 'connection-lost', 'bad-reply', 'rate-limited', 'damaged-body', 'too-large'];

interface Saved {
  base64: string;
  trouble: string | null;
}

/** `fault` means that the origin could not be reached at all, which goes for each of its URLs too. */
export type RobotsEntry = { robots: Robots; trouble: string | null } | { fault: Reason };

export interface RobotsSource {
  backend: Pick<Backend, 'store' | 'workPrefix'>;
  fetcher: Fetcher;
  headersFor(origin: string): Record<string, string>;
  redact(text: string): string;
}

/** Each origin's robots.txt, read once and kept with the crawl, so that every worker obeys the same rules. */
export class RobotsCache {
  private readonly entries = new Map<string, Promise<RobotsEntry>>();

  constructor(private readonly source: RobotsSource) {}

  entryFor(origin: string): Promise<RobotsEntry> {
    const entry = this.entries.get(origin) ?? this.load(origin);
    this.entries.set(origin, entry);
    return entry;
  }

  private async load(origin: string): Promise<RobotsEntry> {
    const { store, workPrefix } = this.source.backend;
    const key = `${workPrefix}robots/${hash('sha1', origin)}`;
    let saved = await readPackedJson<Saved>(store, key);
    if (!saved) {
      const fetched = await this.fetch(origin);
      if ('fault' in fetched) {
        this.entries.delete(origin);
        return fetched;
      }
      const isFirst = await createPackedJson(store, key, fetched);
      saved = isFirst ? fetched : ((await readPackedJson<Saved>(store, key)) ?? fetched);
    }
    const userAgent = this.source.headersFor(origin)['user-agent'] ?? '';
    return { robots: readRobots(Buffer.from(saved.base64, 'base64'), origin, userAgent), trouble: saved.trouble };
  }

  /** RFC 9309, 2.3.1: a client error allows everything, and a server error forbids it. */
  private async fetch(origin: string): Promise<Saved | { fault: Reason }> {
    let url = new URL('/robots.txt', origin);
    for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
      const answer = await this.ask(url);
      const { outcome, reason, redirectsTo } = judge(answer, url);
      if (redirectsTo) {
        url = new URL(redirectsTo);
        continue;
      }
      if (answer.fault !== null) {
        if (answer.fault === 'http-error' || answer.fault === 'overloaded') {
          return { base64: '', trouble: answer.head ? `status ${answer.head.status}` : answer.fault };
        }
        if (REACHED.includes(answer.fault)) return { base64: '', trouble: answer.fault };
        if (hop === 0) return { fault: answer.fault };
        break;
      }
      const { status } = answer.head;
      if (reason !== 'bot-wall' && (status === 429 || status >= 500))
        return { base64: '', trouble: `status ${status}` };
      if (outcome !== 'ok') break;
      const body = unpack(answer.head, answer.body);
      if (typeof body === 'string') return { base64: '', trouble: body };
      return {
        base64: redactBytes(body.subarray(0, 2 * ROBOTS_BYTES), this.source.redact).toString('base64'),
        trouble: null,
      };
    }
    return { base64: '', trouble: null };
  }

  private ask(url: URL): Promise<Answer> {
    const { fetcher, headersFor } = this.source;
    const request = { url, method: 'GET', headers: headersFor(url.origin), enoughBytes: 2 * ROBOTS_BYTES } as const;
    return fetcher.fetch(
      { ...request, need: (head) => (isSuccess(head) ? 'all' : 'start') },
      { isSite: true, isUrgent: true, isOptional: true },
    );
  }
}
