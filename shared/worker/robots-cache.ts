import { hash } from 'node:crypto';
import { judge } from '../fetch/judge.ts';
import type { Rules } from '../fetch/sender.ts';
import { unpack } from '../fetch/unpack.ts';
import { type Answer, isSuccess } from '../model/answer.ts';
import type { Reason } from '../model/reason.ts';
import { ROBOTS_BYTES, type Robots, readRobots } from '../read/robots/robots.ts';
import { createScratchValue, readScratchValue } from '../storage/scratch-values.ts';
import { mapBytes } from './secrets-edge.ts';
import type { WorkerTools } from './task-runner.ts';

/** RFC 9309, 2.3.1.2. */
const MOST_REDIRECTS = 5;
/** After these the server was reached, so its silence is about robots.txt. */
const REACHED: Reason[] = ['timeout', 'connection-lost', 'bad-reply', 'rate-limited', 'damaged-body', 'too-large'];
/** RFC 9309, 2.4 allows a day. Half of it is left for requests that are already waiting out a long `Crawl-delay`. */
const FRESH_MS = 12 * 3600_000;
const RETRY_MS = 3600_000;

interface RobotsFile {
  base64: string;
  /** Why it could not be read, which forbids everything. */
  trouble: string | null;
}

/** `isGuess`: a bot wall or a redirect that led nowhere hid the file, which is taken to be missing. */
type Fetched = (RobotsFile & { isGuess?: true }) | { fault: Reason };

interface Saved extends RobotsFile {
  /** When it was read, and must be read again, in epoch milliseconds. */
  readAt: number;
  until: number;
}

interface Reading extends Saved {
  robots: Robots;
  /** An origin's readings count from 0. */
  number: number;
}

/** `fault` means that the origin could not be reached at all, which goes for each of its URLs too. */
export type RobotsEntry = Pick<Reading, 'robots' | 'trouble'> | { fault: Reason };

const noRules = (trouble: string | null): RobotsFile => ({ base64: '', trouble });

/** Each origin's robots.txt. Every reading is kept with the crawl, so that all workers obey the same rules. */
export class RobotsCache implements Rules {
  private readonly readings = new Map<string, Reading>();
  private readonly loading = new Map<string, Promise<RobotsEntry>>();
  private readonly otherSites = new Set<string>();

  constructor(private readonly tools: WorkerTools) {}

  async entryFor(origin: string, isSite = true): Promise<RobotsEntry> {
    if (!isSite) this.otherSites.add(origin);
    return this.renewal(origin) ?? this.readings.get(origin) ?? this.loadOnce(origin);
  }

  renewal(origin: string): Promise<RobotsEntry> | undefined {
    const until = this.readings.get(origin)?.until ?? Number.POSITIVE_INFINITY;
    return this.tools.backend.clock.now() < until ? undefined : this.loadOnce(origin);
  }

  forbids(url: URL, wasAllowed: boolean): boolean {
    const reading = this.readings.get(url.origin);
    if (!reading || (wasAllowed && reading.number === 0)) return false;
    return !reading.robots.allows(url.href) && !this.tools.known.subject.folderOf(url.href);
  }

  private loadOnce(origin: string): Promise<RobotsEntry> {
    const entry = this.loading.get(origin) ?? this.load(origin).finally(() => this.loading.delete(origin));
    this.loading.set(origin, entry);
    return entry;
  }

  private async load(origin: string): Promise<RobotsEntry> {
    const { backend, spec, edge, fetcher, headersFor } = this.tools;
    const { store, workPrefix, clock } = backend;
    const known = this.readings.get(origin);
    let number = known?.number ?? -1;
    let saved: Saved | undefined = known;
    do {
      const key = `${workPrefix}robots/${hash('sha1', origin)}-${++number}`;
      const next = (await readScratchValue<Saved>(store, key)) ?? (await this.read(origin, key, saved));
      if ('fault' in next) return next;
      saved = next;
    } while (saved.until <= clock.now());

    const userAgent = headersFor(origin)['user-agent'] ?? '';
    const written = Buffer.from(saved.base64, 'base64');
    await edge.recall(written.toString());
    const rules = mapBytes(written, (text) => edge.reveal(text));
    const reading = { ...saved, number, robots: readRobots(rules, origin, userAgent) };
    this.readings.set(origin, reading);
    const delay = spec.settings.ignoreRobots ? 0 : (reading.robots.crawlDelay ?? 0);
    fetcher.hosts.get(origin, !this.otherSites.has(origin)).gate.setDelay(origin, 1000 * delay, saved.readAt);
    return reading;
  }

  /** RFC 9309, 2.4: while the file is unreachable, the last one stands. */
  private async read(origin: string, key: string, last: Saved | undefined): Promise<Saved | { fault: Reason }> {
    const { store, clock } = this.tools.backend;
    const fetched = await this.fetch(origin);
    const isSeen = !('fault' in fetched) && fetched.trouble === null && !fetched.isGuess;
    const file = isSeen ? fetched : (last ?? fetched);
    if ('fault' in file) return file;
    const readAt = clock.now();
    const saved = {
      base64: file.base64,
      trouble: file.trouble,
      readAt,
      until: readAt + (isSeen ? FRESH_MS : RETRY_MS),
    };
    return (await createScratchValue(store, key, saved))
      ? saved
      : ((await readScratchValue<Saved>(store, key)) ?? saved);
  }

  /** RFC 9309, 2.3.1: a client error allows everything, and a server error forbids it. */
  private async fetch(origin: string): Promise<Fetched> {
    let url = new URL('/robots.txt', origin);
    for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
      const answer = await this.ask(url, !this.otherSites.has(origin));
      const { outcome, reason, redirectsTo } = judge(answer, url);
      if (redirectsTo) {
        url = new URL(redirectsTo);
        continue;
      }
      if (reason === 'bot-wall') break;
      if (answer.fault !== null) {
        if (answer.fault === 'http-error' || answer.fault === 'overloaded')
          return noRules(answer.head ? `status ${answer.head.status}` : answer.fault);
        // Only this origin's own silence goes for its URLs too.
        return hop === 0 && !REACHED.includes(answer.fault) ? { fault: answer.fault } : noRules(answer.fault);
      }
      const { status } = answer.head;
      if (status === 429 || status >= 500) return noRules(`status ${status}`);
      if (outcome !== 'ok') return noRules(null);
      const body = unpack(answer.head, answer.body);
      if (typeof body === 'string') return noRules(body);
      const written = mapBytes(body.subarray(0, 2 * ROBOTS_BYTES), this.tools.edge.hideUrl);
      await this.tools.edge.share();
      return { base64: written.toString('base64'), trouble: null };
    }
    return { base64: '', trouble: null, isGuess: true };
  }

  private ask(url: URL, isSite: boolean): Promise<Answer> {
    const { fetcher, headersFor } = this.tools;
    const request = { url, method: 'GET', headers: headersFor(url.origin), enoughBytes: 2 * ROBOTS_BYTES } as const;
    return fetcher.fetch(
      { ...request, need: (head) => (isSuccess(head) ? 'all' : 'start'), isExempt: true },
      { isSite, isUrgent: true, isOptional: isSite },
    );
  }
}
