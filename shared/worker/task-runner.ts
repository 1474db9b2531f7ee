import { setMaxListeners } from 'node:events';
import type { Request, Transport } from '../fetch/exchange.ts';
import { Fetcher } from '../fetch/fetcher.ts';
import { nameCheck } from '../fetch/name-check.ts';
import { connectionsFor } from '../fetch/ramp.ts';
import { mayBeSent, requestHeaders } from '../fetch/request-headers.ts';
import type { KeptReplies } from '../fetch/sender.ts';
import type { Batch, Task } from '../model/batch.ts';
import type { Backend, CookieVault } from '../model/ports.ts';
import { MOST_REDIRECTS, type Result } from '../model/visit.ts';
import type { Renderer } from '../render/renderer.ts';
import type { Secrets } from '../settings/settings.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { endOfTime } from '../storage/scratch.ts';
import { withoutHash } from '../url/route.ts';
import type { Captured } from './archive/capture.ts';
import type { FileVisitor } from './archive/file-visitor.ts';
import { Backlog } from './backlog.ts';
import type { BodyReader } from './body-job.ts';
import { type ChainCookies, memoryVault } from './cookies.ts';
import { KnownSite } from './known-site.ts';
import { PageRenderer } from './page-renderer.ts';
import { RobotsCache } from './robots-cache.ts';
import { heldByRobots } from './robots-check.ts';
import { asRowVisit } from './row-visit.ts';
import { SecretsEdge } from './secrets-edge.ts';
import { TaskCookies } from './task-cookies.ts';
import { TaskFeeder } from './task-feeder.ts';
import { type Hop, UrlVisitor, type Visited } from './url-visitor.ts';

const MOST_UNREAD = 128;
const MOST_UNRENDERED = 32;
/** A timer may fire a little before its time by the wall clock. */
const TIMER_SLACK_MS = 50;

export interface TaskRunnerOptions {
  backend: Backend;
  spec: CrawlSpec;
  secrets: Secrets;
  transport: Transport;
  /** By default the start URLs' cookies stay in this process. */
  vault?: CookieVault;
  /** By default pages are read on this thread. */
  readBody?: BodyReader;
  /** Without one, a page that needs a browser is `unsure`. */
  renderer?: Renderer;
  /** Set where another worker may have asked the same host a moment ago. */
  share?: Batch['share'];
  keptReplies?: KeptReplies;
}

export interface TaskAnswer extends Omit<Result, 'taskId' | 'visits' | 'captures'> {
  chain: Visited[];
  captured?: Captured[];
}

const isRefused = ({ chain }: TaskAnswer): boolean => chain.at(-1)?.visit.reason === 'http-error';

/** What the parts of one worker share. */
export type WorkerTools = Pick<
  TaskRunner,
  'backend' | 'spec' | 'signal' | 'known' | 'edge' | 'fetcher' | 'robots' | 'headersFor' | 'unread' | 'unrendered'
>;

/** One process's part in a crawl: its connections, its allowances, and how it carries out a task. */
export class TaskRunner {
  readonly backend: Backend;
  readonly spec: CrawlSpec;
  readonly backlog: Backlog;
  /** Count the bodies that wait to be read, and the pages that wait for the browser. */
  readonly unread = new Backlog(MOST_UNREAD);
  readonly unrendered = new Backlog(MOST_UNRENDERED);
  private readonly ending = new AbortController();
  /** Aborts when it has ended. */
  readonly signal: AbortSignal = this.ending.signal;
  readonly fetcher: Fetcher;
  readonly feeder: TaskFeeder;
  readonly robots: RobotsCache = new RobotsCache(this);
  readonly headersFor: (origin: string) => Record<string, string>;
  readonly edge: SecretsEdge;
  readonly known: KnownSite;
  /** Loaded only with `archive`. */
  readonly files?: Promise<FileVisitor>;
  private readonly visitor: PageRenderer;
  private readonly vault: CookieVault;
  private readonly secrets: Secrets;
  private readonly cookies: TaskCookies;

  constructor({ backend, spec, secrets, transport, vault, readBody, renderer, share, keptReplies }: TaskRunnerOptions) {
    this.backend = backend;
    this.spec = spec;
    this.secrets = secrets;
    const { clock } = backend;
    const { rate, timeout, ignoreRobots } = spec.settings;
    const connections = connectionsFor(spec.settings);
    const { index, of } = share ?? { index: 0, of: 1 };
    const lastStart = share ? clock.elapsed() : Number.NEGATIVE_INFINITY;
    setMaxListeners(0, this.signal);
    this.vault = vault ?? memoryVault();
    this.cookies = new TaskCookies(this, this.vault);
    this.edge = new SecretsEdge(spec, secrets, this.vault);
    this.known = new KnownSite(spec, this.edge);
    const { subject } = this.known;
    this.backlog = new Backlog(3 * backend.tuning.partSize);
    // A folder's address may come from its own pages, and says nothing of the server that stands there.
    this.headersFor = requestHeaders({ ...spec.settings, urls: subject.served(spec.settings.urls) }, secrets);
    this.fetcher = new Fetcher({
      transport,
      clock,
      timeoutMs: timeout * 1000,
      signal: this.signal,
      toOtherSites: connections.toAllOtherSites,
      allowance: (isSite) => ({
        steps: isSite ? connections.steps.map((step) => Math.ceil((step - index) / of)) : [connections.toOtherSite],
        spacingMs: rate ? (1000 * of) / rate : 0,
        lastStart,
        share,
      }),
      hasAnswered: (origin) => this.known.liveOrigins().includes(origin),
      isLoggedIn: spec.loggedIn,
      controlsFor: (origin) => this.controlsFor(origin),
      brake: () => this.unread.whenRelieved() ?? this.backlog.whenRelieved(),
      giveWay: () => this.unrendered.whenRelieved(),
      rules: ignoreRobots ? undefined : this.robots,
      keptReplies,
      namesResolve: nameCheck(() => this.known.liveOrigins(), clock),
    });
    this.feeder = new TaskFeeder(this.fetcher.hosts, connections.most);
    const urlVisitor = new UrlVisitor(this, readBody);
    this.visitor = new PageRenderer(this, urlVisitor, renderer);
    if (spec.settings.archive)
      this.files = import('./archive/file-visitor.ts').then(({ FileVisitor }) => new FileVisitor(this, urlVisitor));
  }

  /** Comes before any task of a crawl. Gives why it failed, or `null`. */
  async logIn(): Promise<string | null> {
    if (this.spec.settings.login === undefined) return null;
    return (await import('./log-in/log-in.ts')).logIn(this, this.secrets, this.vault);
  }

  /** Abandons the requests in flight; their tasks reject. */
  end(): void {
    this.ending.abort();
    this.backlog.lift();
    this.unrendered.lift();
  }

  /** Whether the time limit came while this task waited for an outage to end. */
  ranOutInOutage({ url }: Task): boolean {
    const { backend, spec } = this;
    return backend.clock.now() + TIMER_SLACK_MS >= endOfTime(spec) && this.fetcher.hosts.isDown(new URL(url).origin);
  }

  async runTask(task: Task): Promise<TaskAnswer> {
    const { role = 'link', cookiePages } = task;
    const cookies = await this.cookies.forRole(role);
    let answer = await this.follow(task, cookies);
    if (cookiePages && isRefused(answer))
      answer = (await this.cookies.asVisitor(cookiePages, (visitors) => this.askAgain(task, visitors))) ?? answer;
    if (role === 'start') answer.cookieNames = await cookies.saveIn(this.vault, task.taskId);
    return this.edge.isEmpty ? answer : this.edge.written(answer, task.url, this.known.site.hosts);
  }

  /** The answer with these cookies, unless that is a refusal too, or only leads back. */
  private async askAgain(task: Task, cookies: ChainCookies): Promise<TaskAnswer | null> {
    const answer = await this.follow(task, cookies);
    const end = this.edge.hideUrl((answer.chain.at(-1) as Visited).visit.url);
    if (isRefused(answer) || [...this.spec.settings.urls, ...(task.cookiePages ?? [])].includes(end)) return null;
    for (const { visit } of answer.chain) visit.neededCookies = true;
    return answer;
  }

  /**
   * A redirect's target is a URL of its own, and Plan sends it as a new task. It is followed here instead where that
   * cannot be: from a start URL or a discovery request, and once a cookie is set, since no task holds a cookie.
   */
  async follow(task: Task, cookies: ChainCookies): Promise<TaskAnswer> {
    const role = task.role ?? 'link';
    const answer: TaskAnswer = { chain: [] };
    const asked = new Set<string>();
    const { edge } = this;
    if (!edge.isEmpty) await edge.recall(task.url + task.routeQuery);
    const routeQuery = task.routeQuery && edge.reveal(task.routeQuery);
    for (let href: string | null = task.url; href !== null && answer.chain.length <= MOST_REDIRECTS; ) {
      const isSite = role === 'start' || this.known.scope.isSite(href);
      const url: URL = this.toRequest(href, isSite);
      const headers = cookies.addTo(this.headersFor(url.origin), url.href, isSite);
      if (asked.has(`${href} ${headers.cookie}`)) break;
      asked.add(`${href} ${headers.cookie}`);

      const { hadLogin, isLoaded, isWatched, wantsAnchors } = task;
      const hop: Hop = { url, role, isSite, hadLogin, isLoaded, isWatched, wantsAnchors, routeQuery, headers };
      if (task.copy && href === task.url) hop.copy = task.copy;
      if (task.referer && (isSite || (role === 'file' && href === task.url)))
        hop.headers = { referer: task.referer, ...headers };
      const visited: Visited = (await heldByRobots(this, hop, answer)) ?? (await this.visit(hop, cookies));
      answer.chain.push(visited);
      if (visited.captured) answer.captured = [...(answer.captured ?? []), ...visited.captured];
      if (visited.visit.redirectsTo || role === 'start') await cookies.take(visited.setCookies, url.href);
      href = visited.visit.redirectsTo && edge.hideUrl(visited.visit.redirectsTo);
      if (href !== null && !this.known.follows(href, role, cookies.hasOwn)) break;
      if (href !== null && href !== task.url && role !== 'start' && this.known.unsafeLinks.mayHold(href)) break;
    }
    return answer;
  }

  /** A URL by its written name, with the secrets back in it that its host may have. */
  private toRequest(name: string, isSite: boolean): URL {
    return new URL(this.edge.reveal(name, (secret) => mayBeSent(secret, name, isSite, this.spec.settings)));
  }

  private controlsFor(origin: string): Request[] {
    const urls = this.known.site.pages
      .map((page) => this.toRequest(withoutHash(page), true))
      .filter((url) => this.spec.settings.ignoreRobots || !this.robots.forbids(url, false));
    const own = urls.filter((url) => url.origin === origin);
    return (own.length > 0 ? own : urls).map((url) => this.controlAt(url));
  }

  private controlAt(url: URL): Request {
    const headers = this.cookies.forControl.addTo(this.headersFor(url.origin), url.href, true);
    return { url, method: 'GET', headers, need: () => 'none' };
  }

  /** In a check, the URLs that may be requested are also those that may serve as controls. */
  private async visit(hop: Hop, cookies: ChainCookies): Promise<Visited> {
    if (hop.role === 'file' && this.files) return (await this.files).visit(hop);
    if (this.known.subject.isCrawled) return this.visitor.visit(hop, cookies);
    const controls = hop.isSite ? this.fetcher.hosts.get(hop.url.origin, true).breaker.controls : null;
    if (controls?.wantsCandidates) {
      const home = { ...hop, url: new URL('/', hop.url) };
      const isAllowed = this.known.scope.startRefusal(home.url.href) === null && !(await heldByRobots(this, home));
      controls.home ??= isAllowed ? this.controlAt(home.url) : null;
      controls.candidates.push(this.controlAt(hop.url));
    }
    return asRowVisit(await this.visitor.visit(hop, cookies));
  }
}
