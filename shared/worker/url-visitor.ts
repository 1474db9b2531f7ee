import { contentType, declaredFormat, guessKind, savedAs } from '../fetch/content-type.ts';
import type { Need, Request } from '../fetch/exchange.ts';
import { judge } from '../fetch/judge.ts';
import { unpackStart } from '../fetch/unpack.ts';
import { digestOfRequest } from '../fetch/validation.ts';
import { type Answer, declaredLength, type Head, headerValues, isSuccess, lastModified } from '../model/answer.ts';
import type { Role, Task } from '../model/batch.ts';
import { type Format, isExtra } from '../model/document.ts';
import { documentFormat, isDocumentKind, type Kind, kindByName } from '../model/kind.ts';
import { keptUrl } from '../model/link-list.ts';
import type { Reason } from '../model/reason.ts';
import { type Standing, verdictOf } from '../model/verdict.ts';
import { unanswered, type Visit } from '../model/visit.ts';
import { formatOf, mayBeRead } from '../read/format-of.ts';
import type { Settings } from '../settings/settings.ts';
import { WarcReader } from '../storage/warc-reader.ts';
import { PLACEHOLDERS } from '../url/redactor.ts';
import type { Captured } from './archive/capture.ts';
import { inlineImportsOf } from './archive/module-imports.ts';
import { weightOf } from './backlog.ts';
import { type BodyJob, type BodyReader, type BodyReading, isToBeStored, unreadVisit, withRecord } from './body-job.ts';
import { addsCookie } from './cookies.ts';
import { DocumentThreads, readingLimitMs } from './document-threads.ts';
import { readHere } from './reading-thread.ts';
import { type Revalidation, Revalidator } from './revalidator.ts';
import type { WorkerTools } from './task-runner.ts';

export interface Hop
  extends Pick<Task, 'hadLogin' | 'isLoaded' | 'isWatched' | 'wantsAnchors' | 'routeQuery' | 'copy'> {
  /** As it is requested. */
  url: URL;
  role: Role;
  isSite: boolean;
  headers: Record<string, string>;
}

export interface Visited extends BodyReading {
  visit: Visit;
  setCookies: string[];
  /** For a page that needs a browser: what it takes to read it again. */
  shell?: BodyJob;
  /** With `archive`: the file itself, or the answers that a page's scripts got. */
  captured?: Captured[];
}

export const unvisited = (url: string, cause: Reason): Visited => ({ visit: unanswered(url, cause), setCookies: [] });

/** After a good status, these befall the body alone. */
const BODY_FAULTS: Reason[] = ['too-large', 'damaged-body', 'timeout'];
/** Another site's page is read no further for its anchors. */
const MOST_OF_OTHER_PAGE = 5_000_000;
const NO_BYTES = Buffer.alloc(0);

function kindOf(url: URL, head: Head, bodyStart: Buffer): Kind {
  return contentType(head).kind ?? guessKind(url, head, unpackStart(head, bodyStart));
}

function standingOf({ isSite, hadLogin }: Hop): Standing {
  if (!isSite) return 'other-site';
  return hadLogin ? 'guest' : 'site';
}

/** What a reply with a good status is read as, if at all. `'start'` asks for its first bytes. */
function formatIn(hop: Hop, head: Head, start: Buffer | null, { documents }: Settings): Format | 'start' | null {
  if (hop.role === 'sitemap') return 'sitemap';
  if (!hop.isSite) return null;
  const kind = start ? kindOf(hop.url, head, start) : contentType(head).kind;
  if (kind === null) return 'start';
  const { type } = contentType(head);
  const unpacked = (): Buffer | null => start && unpackStart(head, start);
  return formatOf(
    { kind, type, path: hop.url.pathname, savedAs: savedAs(head), isLoaded: hop.isLoaded, start: unpacked },
    documents,
  );
}

const isOtherPage = ({ isSite, role }: Hop, head: Head | null): boolean =>
  !isSite && role !== 'sitemap' && head !== null && isSuccess(head) && contentType(head).kind === 'html';

function needOf(hop: Hop, head: Head, start: Buffer | null, settings: Settings): Need {
  // Its start may show a bot wall.
  if (!isSuccess(head)) return head.status >= 400 ? 'start' : 'none';
  if (isOtherPage(hop, head)) return hop.wantsAnchors ? 'all' : 'start';
  const format = formatIn(hop, head, start, settings);
  return format === 'start' ? format : format ? 'all' : 'none';
}

/** Whether its name suggests a file that will not be read. */
function looksUnread({ role, url, isSite, isLoaded }: Hop, { documents }: Settings): boolean {
  const kind = role === 'link' ? kindByName(url.pathname) : null;
  if (kind === null || kind === 'html' || kind === 'css') return false;
  return !isSite || !(documentFormat(kind, url.pathname) ? documents : isLoaded || mayBeRead(url.pathname));
}

/** Requests one URL, without following its redirect, and reads as much of it as the census needs. */
export class UrlVisitor {
  private readonly settings: Settings;
  /** They go to a thread with each page. */
  private readonly readSettings: BodyJob['settings'];
  private readonly documentThreads: DocumentThreads;
  /** Absent without a baseline's pages. */
  private readonly revalidator?: Revalidator;

  constructor(
    private readonly tools: WorkerTools,
    private readonly readPage: BodyReader = readHere,
  ) {
    const { backend, spec, known, edge, signal } = tools;
    // A check follows no link, so it has no use for a document's.
    this.settings = known.subject.isCrawled ? spec.settings : { ...spec.settings, documents: false };
    const { words, focus, fragments, render, expect, timeout } = spec.settings;
    this.readSettings = { words, focus, fragments, render, expect };
    this.documentThreads = new DocumentThreads(readingLimitMs(timeout), signal);
    const baseline = spec.pagesFrom !== undefined && edge.isEmpty && backend.reportAt?.(spec.pagesFrom);
    if (baseline) this.revalidator = new Revalidator(tools, new WarcReader(baseline));
  }

  async visit(hop: Hop): Promise<Visited> {
    const { settings, readSettings } = this;
    const { answer: asItCame, record, start } = await this.answerTo(hop);
    // Whether another site's page is there does not hang on its body.
    const isBodyLost = isOtherPage(hop, asItCame.head) && BODY_FAULTS.includes(asItCame.fault as Reason);
    const answer: Answer = isBodyLost ? { fault: null, head: asItCame.head as Head, body: NO_BYTES } : asItCame;
    const setCookies = headerValues(answer.head, 'set-cookie');
    if (hop.isSite) for (const one of setCookies) this.tools.edge.takeCookie(one, hop.url.href, hop.role === 'start');
    const verdict = judge(answer, hop.url, standingOf(hop));
    // It was not sent the secret that its link held, so its error proves nothing.
    const lacksSecret = verdict.reason === 'http-error' && hop.url.href.search(PLACEHOLDERS) >= 0;
    const { outcome, reason, redirectsTo, redirectFragment } = lacksSecret
      ? { ...verdict, ...verdictOf({ doubt: 'access-denied' }) }
      : verdict;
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
      certificateExpires: hop.isSite ? answer.head?.certificateExpires : undefined,
    };
    if (hop.isSite && hop.role !== 'start' && addsCookie(setCookies, hop.headers.cookie)) visit.addsCookie = true;
    const visited: Visited = { visit, setCookies };
    const { head, fault } = answer;
    if (!head || (fault === null ? outcome !== 'ok' : !isSuccess(head) || !BODY_FAULTS.includes(fault))) return visited;

    const body = answer.fault === null ? answer.body : start;
    const format = formatIn(hop, head, body, this.settings) as Format | null;
    if (fault !== null && !(format && isExtra(format))) return visited;
    visit.kind = kindOf(hop.url, head, body);
    visit.documentFormat = declaredFormat(visit.kind, hop.url.pathname, head);
    visit.bytes = declaredLength(head);
    visit.source = head.source;
    visit.lastModified = lastModified(head);
    if (isOtherPage(hop, head)) visit.otherPage = await this.readOtherPage(hop, head, body);
    if (!format) return visited;
    if (fault !== null) return { ...visited, visit: { ...visit, ...unreadVisit(format, fault) } };

    if (hop.copy?.use === 'test') {
      // No reply that added a cookie is kept for reuse.
      const hidesCookie = visit.addsCookie && (await this.revalidator?.wouldServe(hop.copy, hop.headers));
      if (hidesCookie || (await this.revalidator?.contradicts(hop.copy, head, body))) visit.contradictsCopy = true;
    }
    const archiving = settings.store && !record && hop.role !== 'probe' ? this.archiving(hop, head, visit) : null;
    const job = { url: visit.url, format, head, body, settings: readSettings, isWatched: hop.isWatched, archiving };
    const reading = await this.readJob(job);
    if (reading.needsBrowser) visited.shell = job;
    if (settings.archive && reading.visit.page && hop.role !== 'probe')
      visit.browserLoads = { urls: (await inlineImportsOf(job)).map(({ url }) => url) };
    if (record) {
      // The browser needs the cookies that a page sets, and a 304 need not have them.
      if (visited.shell && settings.render !== 'never') return this.visit({ ...hop, copy: undefined });
      visit.isUnchanged = true;
      if (settings.store && isToBeStored(format, reading.visit, settings)) reading.record = record;
    }
    // Spreading several objects into one takes V8 five times as long.
    return Object.assign(visited, reading, { visit: Object.assign(visit, reading.visit) });
  }

  private async readOtherPage({ url, wantsAnchors }: Hop, head: Head, body: Buffer): Promise<Visit['otherPage']> {
    const ofOtherPage = wantsAnchors && body.length < MOST_OF_OTHER_PAGE ? 'all' : 'start';
    const job = { url: url.href, head, body, settings: this.readSettings, archiving: null };
    const { visit } = await this.readJob({ ...job, format: 'html', ofOtherPage });
    return { ...visit.otherPage, isReadForAnchors: wantsAnchors };
  }

  private async answerTo(hop: Hop): Promise<Revalidation & { start: Buffer }> {
    const { settings, revalidator } = this;
    // An answer that fails has no body, and the first bytes may be all that tells its kind.
    let start: Buffer = NO_BYTES;
    const need: Request['need'] = (head, bytes) => {
      start = bytes ?? NO_BYTES;
      return needOf(hop, head, bytes, settings);
    };
    const { url, headers, copy } = hop;
    const isWanted = (head: Head): boolean => formatIn(hop, head, null, settings) !== null;
    const mayReuse = copy && hop.isSite && !looksUnread(hop, settings);
    const known = mayReuse ? await revalidator?.ask({ url, method: 'GET', headers, need }, copy, isWanted) : null;
    const answer = known?.answer ?? (await this.ask(hop, need));
    return { answer, record: known?.record, start };
  }

  /** HEAD goes first where the name suggests a file without links, but is believed only when it says yes. */
  private async ask(hop: Hop, need: Request['need']): Promise<Answer> {
    const { url, headers, isSite } = hop;
    const isHeadFirst = looksUnread(hop, this.settings);
    if (isHeadFirst) {
      const answer = await this.tools.fetcher.fetch({ url, method: 'HEAD', headers, need }, { isSite });
      if (answer.fault === null) {
        const { outcome, reason } = judge(answer, url);
        const isRead = isOtherPage(hop, answer.head) || formatIn(hop, answer.head, answer.body, this.settings);
        if (outcome === 'ok' && !isRead) return answer;
        if (reason === 'retry-later' && !isSite) return answer;
      }
    }
    const enoughBytes = hop.wantsAnchors && !isSite ? MOST_OF_OTHER_PAGE : undefined;
    const isSitemap = hop.role === 'sitemap';
    return this.tools.fetcher.fetch(
      { url, method: 'GET', headers, need, enoughBytes, isExempt: isSitemap },
      { isSite, isUrgent: isHeadFirst, isOptional: hop.role === 'probe', isSitemap },
    );
  }

  private archiving({ headers }: Hop, head: Head, visit: Visit): BodyJob['archiving'] {
    const { backend, spec, edge } = this.tools;
    // A folder's file says nothing of what a server at its address would send, and a 304 need not set a cookie.
    const mayBeReused =
      head.headers.etag !== undefined && !head.source && !visit.addsCookie && !spec.loggedIn && edge.isEmpty;
    const time = new Date(backend.clock.now()).toISOString();
    return { time, hasSecrets: !edge.isEmpty, requestDigest: mayBeReused ? digestOfRequest(headers) : undefined };
  }

  async readJob(job: BodyJob): Promise<BodyReading> {
    const { unread, signal } = this.tools;
    const weight = weightOf(job.body.length);
    unread.change(weight);
    try {
      const reading = isDocumentKind(job.format) ? this.documentThreads.read(job) : this.readPage(job);
      return await withRecord(job, await reading);
    } catch (error) {
      signal.throwIfAborted();
      // Its thread died.
      return { visit: verdictOf({ cause: 'crawler-error' }), error };
    } finally {
      unread.change(-weight);
    }
  }
}
