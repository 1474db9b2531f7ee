import { mayBeBotWall } from '../fetch/bot-wall.ts';
import { contentType, guessKind } from '../fetch/content-type.ts';
import type { Need } from '../fetch/exchange.ts';
import type { Fetcher } from '../fetch/fetcher.ts';
import { urlToRequest } from '../fetch/request-headers.ts';
import { unpackStart } from '../fetch/unpack.ts';
import { judge, type Standing, type Verdict } from '../fetch/verdict.ts';
import { type Answer, declaredLength, type Head, isSuccess, lastModified } from '../model/answer.ts';
import type { Role } from '../model/batch.ts';
import type { Clock } from '../model/clock.ts';
import type { Format } from '../model/document.ts';
import { type Kind, kindByName } from '../model/kind.ts';
import { keptUrl } from '../model/link-list.ts';
import type { Visit } from '../model/visit.ts';
import { readerOf } from '../read/readers.ts';
import type { Secrets, Settings } from '../settings/settings.ts';
import { PLACEHOLDER, redactor } from '../url/secret-params.ts';
import { type Backlog, weightOf } from './backlog.ts';
import type { BodyJob, BodyReader, BodyReading } from './read-body.ts';
import { redactAll, secretsOfExchange } from './redaction.ts';

export interface Hop {
  url: URL;
  role: Role;
  isSite: boolean;
  hadLogin: boolean;
  isWatched?: boolean;
  routeQuery?: string;
  headers: Record<string, string>;
}

export interface Visited extends BodyReading {
  visit: Visit;
  setCookies: string[];
  /** For a page that needs a browser: what it takes to read it again. */
  shell?: BodyJob;
}

export interface VisitorTools {
  fetcher: Fetcher;
  settings: Settings;
  clock: Clock;
  readBody: BodyReader;
  /** Counts the bodies that wait to be read. */
  unread: Backlog;
  secrets: Secrets;
}

const DENIED: Verdict = { outcome: 'unsure', reason: 'access-denied', redirectsTo: null };

function kindOf(url: URL, head: Head, bodyStart: Buffer): Kind {
  return contentType(head).kind ?? guessKind(url, head, unpackStart(head, bodyStart));
}

function standingOf({ isSite, hadLogin }: Hop): Standing {
  if (!isSite) return 'other-site';
  return hadLogin ? 'guest' : 'site';
}

function needOf(hop: Hop, head: Head, start: Buffer | null): Need {
  if (!isSuccess(head)) return mayBeBotWall(head.status) ? 'start' : 'none';
  if (hop.role === 'sitemap') return 'all';
  if (!hop.isSite) return 'none';
  const kind = start ? kindOf(hop.url, head, start) : contentType(head).kind;
  if (kind === null) return 'start';
  return readerOf(kind) ? 'all' : 'none';
}

/** Requests one URL, without following its redirect, and reads as much of it as the census needs. */
export class UrlVisitor {
  constructor(private readonly tools: VisitorTools) {}

  async visit(hop: Hop): Promise<Visited> {
    const { settings, secrets } = this.tools;
    const url = urlToRequest(hop.url, settings, secrets, hop.isSite);
    const { answer, setCookies } = await this.askWithSecrets({ ...hop, url });
    const verdict = judge(answer, hop.url, standingOf(hop));
    // Another site is not sent the secret that its link held, so its error proves nothing.
    const lacksSecret = verdict.reason === 'http-error' && !hop.isSite && PLACEHOLDER.test(url.href);
    const { outcome, reason, redirectsTo, redirectFragment } = lacksSecret ? DENIED : verdict;
    const visit: Visit = {
      url: hop.url.href,
      outcome,
      status: answer.head?.status ?? null,
      reason,
      kind: null,
      bytes: null,
      redirectsTo: redirectsTo && keptUrl(redirectsTo),
      redirectFragment,
      milliseconds: answer.head?.milliseconds,
    };
    const visited: Visited = { visit, setCookies: redirectsTo || hop.role === 'start' ? setCookies : [] };
    if (answer.fault !== null || outcome !== 'ok') return visited;

    const { head } = answer;
    visit.kind = kindOf(hop.url, head, answer.body);
    visit.bytes = declaredLength(head);
    visit.source = head.source;
    visit.lastModified = lastModified(head);
    const format = hop.role === 'sitemap' ? hop.role : hop.isSite && readerOf(visit.kind)?.format;
    if (!format) return visited;

    const { visit: read, ...rest } = await this.read(hop, format, head, answer.body);
    return { ...visited, ...rest, visit: { ...visit, ...read } };
  }

  /** Only the request has the secret parameters: they are taken out of the answer's head at once. */
  private async askWithSecrets(hop: Hop): Promise<{ answer: Answer; setCookies: string[] }> {
    const { secrets } = this.tools;
    const answer = await this.ask(hop);
    const setCookies = [answer.head?.headers['set-cookie'] ?? []].flat();
    if (secrets.params.length > 0) answer.head = redactAll(answer.head, redactor(secrets.params));
    return { answer, setCookies };
  }

  /** HEAD goes first where the name suggests a file without links, but is believed only when it says yes. */
  private async ask(hop: Hop): Promise<Answer> {
    const { url, headers, isSite } = hop;
    const request = { url, headers, need: (head: Head, start: Buffer | null) => needOf(hop, head, start) };
    const likelyKind = hop.role === 'link' ? kindByName(url.pathname) : null;
    const isHeadFirst = likelyKind !== null && !readerOf(likelyKind);
    if (isHeadFirst) {
      const answer = await this.tools.fetcher.fetch({ ...request, method: 'HEAD' }, { isSite });
      if (answer.fault === null) {
        const { outcome, reason } = judge(answer, url);
        if (outcome === 'ok' && !(isSite && readerOf(kindOf(url, answer.head, answer.body)))) return answer;
        if (reason === 'retry-later' && !isSite) return answer;
      }
    }
    return this.tools.fetcher.fetch(
      { ...request, method: 'GET' },
      { isSite, isUrgent: isHeadFirst, isOptional: hop.role === 'probe' },
    );
  }

  private async read(
    { url, role, headers, isWatched }: Hop,
    format: Format,
    head: Head,
    body: Buffer,
  ): Promise<BodyReading & Pick<Visited, 'shell'>> {
    const { clock } = this.tools;
    const secretParams = this.tools.secrets.params;
    const secrets = secretsOfExchange(headers, head);
    const { words, focus, fragments, render, store } = this.tools.settings;
    const archiving = store && role !== 'probe' ? { time: new Date(clock.now()).toISOString(), secrets } : null;
    const settings = { words, focus, fragments, render };
    const job = { url: url.href, format, head, body, settings, secretParams, isWatched, archiving };
    const reading = await this.readJob(job);
    return reading.needsBrowser ? { ...reading, shell: job } : reading;
  }

  async readJob(job: BodyJob): Promise<BodyReading> {
    const { readBody, unread } = this.tools;
    const weight = weightOf(job.body.length);
    unread.change(weight);
    try {
      return await readBody(job);
    } catch (error) {
      // Its thread died.
      return { visit: { outcome: 'unsure', reason: 'crawler-error' }, error };
    } finally {
      unread.change(-weight);
    }
  }
}
