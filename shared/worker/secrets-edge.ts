import { hash } from 'node:crypto';
import type { Head } from '../model/answer.ts';
import type { CookieVault } from '../model/ports.ts';
import type { Visit } from '../model/visit.ts';
import type { Secrets } from '../settings/settings.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { Subject } from '../settings/subject.ts';
import { type Reply, warcRecord } from '../storage/warc-record.ts';
import { PLACEHOLDERS, Redactor } from '../url/redactor.ts';
import { ACTION, Scope } from '../url/scope.ts';
import { PLACEHOLDER } from '../url/secret-params.ts';
import { looksLikeAction } from '../url/unsafe-action.ts';
import { hostOf } from '../url/url-parts.ts';
import type { Unstored } from './body-job.ts';
import type { TaskAnswer } from './task-runner.ts';

/** Of a result's fields, these hold URLs, and those nothing that the site chose. */
const URL_FIELD = /^(urls?|redirectsTo|canonical|renderedAt|fix|sitemaps|routes)$/;
const OWN_FIELD =
  /^(outcome|reason|kind|type|renderGap|source|sign|mimeType|format|documentFormat|modified|lastModified)$|(digest|hash)$/i;
/** A page can't be read without these, and a likeness to a secret is chance. */
const ESSENTIAL_HEADER = /^(content-(type|encoding|language)|last-modified|date)$/;

/** Changes every string in plain data, and tells `change` which field it stands in. */
export function mapStrings<Value>(value: Value, change: (text: string, field: string) => string, field = ''): Value {
  if (typeof value === 'string') return change(value, field) as Value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, field)) as Value;
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change, key)])) as Value;
}

/** Gives `body` itself if nothing changes. In every charset but UTF-16, ASCII is itself. */
export function mapBytes(bytes: Uint8Array, change: (text: string) => string): Buffer {
  const body = Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes);
  const isWide = body.length % 2 === 0 && /^(fffe|feff|..00|00)/.test(body.toString('hex', 0, 2));
  const inOrder = (some: Buffer): Buffer =>
    isWide && (body[0] === 0xfe || body[0] === 0) ? Buffer.from(some).swap16() : some;
  const encoding = isWide ? 'utf16le' : 'latin1';
  const text = inOrder(body).toString(encoding);
  const changed = change(text);
  return changed === text ? body : inOrder(Buffer.from(changed, encoding));
}

/** A worker's `Redactor`: where its answers, which are as the site gave them, become what may be written. */
export class SecretsEdge extends Redactor {
  private readonly patterns: { pattern: string; matches: (url: string) => boolean }[];
  private sharing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly spec: CrawlSpec,
    secrets: Secrets,
    private readonly vault: CookieVault,
  ) {
    const { settings, list, mounts } = spec;
    let open: string | undefined;
    super(secrets, (clear) => {
      open ??= JSON.stringify([settings, list, mounts]);
      return open.includes(clear);
    });
    const accepted = settings.accept.flatMap(({ url, page }) => (page ? [url, page] : url));
    const owned = Object.values(settings.owners ?? {}).flat();
    // A pattern that has a placeholder is about the written name.
    const patterns = [settings.include, settings.exclude, accepted, owned]
      .flat()
      .filter((one) => !one.match(PLACEHOLDERS));
    this.patterns = patterns.map((pattern) => ({ pattern, matches: new Subject(spec).matcher(pattern) }));
  }

  takeCookie(setCookie: string, url: string, isStart: boolean): void {
    const isEverywhere = isStart && this.spec.settings.urls.length === 1;
    if (this.spec.loggedIn) this.addCookie(setCookie, url, { isStart, isEverywhere });
  }

  /** The patterns, and `ACTION`, that say otherwise of the real URL than of its written name. */
  get(written: string): string[] | undefined {
    const real = this.reveal(written);
    if (real === written) return undefined;
    const wrong = this.patterns.flatMap(({ pattern, matches }) => (matches(real) === matches(written) ? [] : pattern));
    if (this.isAction(written, '') !== looksLikeAction(written, '')) wrong.push(ACTION);
    return wrong.length > 0 ? wrong : undefined;
  }

  /** Learns what other workers have shared of the placeholders in a text. */
  async recall(text: string): Promise<void> {
    for (const [placeholder, stem] of text.matchAll(PLACEHOLDERS)) {
      const names = [`${stem}__`, ...(placeholder.includes('-x') ? [placeholder] : [])];
      for (const name of names.filter((one) => !this.knows(one))) {
        const shared = await this.vault.read(name);
        if (shared) this.add(JSON.parse(shared));
      }
    }
  }

  /** Call before a name from `hideUrl` is written. */
  async share(): Promise<void> {
    const writes = this.unshared
      .splice(0)
      .map((secret) => this.vault.write(secret.placeholder, JSON.stringify(secret)));
    this.sharing = Promise.all([this.sharing, ...writes]).then(() => {});
    await this.sharing;
  }

  /** `url` is the written name of the task's own URL. */
  async written(answer: TaskAnswer, url: string, hosts: string[]): Promise<TaskAnswer> {
    const { hide, hideUrl } = this;
    const corrections = new Map<string, string[]>();
    const scope = new Scope(this.spec, [...hosts, ...answer.chain.map(({ visit }) => hostOf(visit.url))]);
    const nameOf = (real: string, field: string): string => {
      const name = hideUrl(real);
      if (name === real) return name;
      const kept = field === 'urls' ? hideUrl(scope.dropParams(real)) : name;
      const wrong = this.get(kept);
      if (wrong) corrections.set(kept, wrong);
      return kept;
    };
    const hideField = (text: string, field: string): string => {
      if (OWN_FIELD.test(field)) return text;
      if (!URL_FIELD.test(field)) return hide(text);
      return text.replace(/.+/g, (real) => nameOf(real, field));
    };
    for (const [hop, visited] of answer.chain.entries()) {
      const { visit: real, unstored, error } = visited;
      const visit = mapStrings(real, hideField);
      if (hop === 0) visit.url = url;
      if (this.spec.loggedIn) this.markActions(real, visit);
      if (error instanceof Error)
        Object.assign(error, { message: hide(error.message), stack: hide(error.stack ?? '') });
      const reply = unstored && this.storable(unstored, visit.url);
      answer.chain[hop] = { visit, error, setCookies: [], record: reply ? await warcRecord(reply) : visited.record };
    }
    const robots = mapStrings(answer.robots, hideField);
    await this.share();
    return { ...answer, robots, corrections: corrections.size > 0 ? [...corrections] : undefined };
  }

  /** A secret parameter is the log-in itself, and no one-time token. */
  private isAction(written: string, text: string): boolean {
    const real = this.reveal(written, ({ placeholder }) => !PLACEHOLDER.test(placeholder));
    return looksLikeAction(real, text);
  }

  /** Plan can't tell an action by a text that has lost a word. */
  private markActions({ links: real }: Visit, { links }: Visit): void {
    if (!real || !links || (real.texts === links.texts && real.urls === links.urls)) return;
    const texts = real.texts.split('\n');
    const actions = links.urls.split('\n').flatMap((url, at) => (this.isAction(url, texts[at] ?? '') ? at : []));
    links.nofollows = [...new Set([...(links.nofollows ?? []), ...actions])];
  }

  /** A page that repeats a secret is stored unpacked, and without it. A document can't be, so it is not stored. */
  storable({ reply, unpacked, documentText }: Unstored, url: string): Reply | null {
    const { hideInPage } = this;
    const received = Buffer.from(unpacked ?? reply.body);
    const body = mapBytes(received, hideInPage);
    if (documentText !== undefined && (body !== received || hideInPage(documentText) !== documentText)) return null;
    const hideHeader = (value: string, name: string): string =>
      ESSENTIAL_HEADER.test(name) ? value.replace(/;(?!\s*charset=)[^;]*/gi, hideInPage) : hideInPage(value);
    const head: Head = {
      ...reply.head,
      statusText: hideInPage(reply.head.statusText),
      headers: mapStrings(reply.head.headers, hideHeader),
    };
    const stored = { ...reply, url, head, rendered: reply.rendered && mapBytes(reply.rendered, hideInPage) };
    stored.location &&= hideInPage(stored.location);
    if (body === received) return stored;
    head.headers['content-encoding'] = undefined;
    return { ...stored, body, sha256: hash('sha256', body) };
  }
}
