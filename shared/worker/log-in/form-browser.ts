import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { contentType } from '../../fetch/content-type.ts';
import type { Request } from '../../fetch/exchange.ts';
import { judge } from '../../fetch/judge.ts';
import { unpack } from '../../fetch/unpack.ts';
import { type Answer, headerValues } from '../../model/answer.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Document } from '../../model/document.ts';
import { REASONS } from '../../model/reason.ts';
import { MOST_REDIRECTS } from '../../model/visit.ts';
import { decodeMarkup } from '../../read/decode-text.ts';
import { type Form, type PageWithForms, readForms } from '../../read/form/forms.ts';
import { readDocument } from '../../read/readers.ts';
import { isAdminScreen } from '../../url/unsafe-action.ts';
import { ChainCookies } from '../cookies.ts';
import type { WorkerTools } from '../task-runner.ts';

/** The URL standard's application/x-www-form-urlencoded set. */
const ESCAPED = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

export interface Page extends PageWithForms, Pick<Document, 'links'> {
  url: URL;
  status: number;
  /** What it shows. */
  text: string;
  encoding: string;
  /** Set while there is a redirect to follow. */
  next?: URL;
}

/** Without a query, which may hold a token. */
export const nameOf = ({ origin, pathname }: URL): string => origin + pathname;

async function encode(
  entries: [string, string][],
  { attributes }: Form,
  page: Page,
): Promise<[type: string, body: string]> {
  if (attributes.enctype?.toLowerCase() === 'multipart/form-data') {
    const data = new FormData();
    for (const [name, value] of entries) data.append(name, value);
    const encoded = new Response(data);
    return [encoded.headers.get('content-type') ?? '', await encoded.text()];
  }
  const encoding = /utf-?(8|16)/i.test(`${attributes['accept-charset']} ${page.encoding}`) ? 'utf-8' : page.encoding;
  const escaped = (text: string): string =>
    percentEncodeAfterEncoding(encoding, Buffer.from(text).toString(), ESCAPED, true);
  return ['application/x-www-form-urlencoded', entries.map((entry) => entry.map(escaped).join('=')).join('&')];
}

/** Opens pages and sends forms as a browser without scripts does. The user named the page, so robots.txt has no say. */
export class FormBrowser {
  readonly cookies = new ChainCookies(null);

  constructor(private readonly tools: WorkerTools) {}

  async open(url: URL): Promise<Page> {
    return this.follow(await this.get(url));
  }

  /** It stops before a screen that would change something. */
  async follow(first: Page): Promise<Page> {
    let page = first;
    for (let hops = 0; page.next && !isAdminScreen(page.next.href); hops++) {
      if (hops === MOST_REDIRECTS) throw new CensusError(`The redirects of ${nameOf(first.url)} never end.`);
      // A careless site may repeat the password in the address of another.
      const { origin, pathname, search } = page.next;
      const target = this.tools.edge.withhold(pathname + search);
      page = await this.get(origin === page.url.origin ? page.next : new URL(origin + target));
    }
    return page;
  }

  /** It is sent once, whatever becomes of it, and its redirect is not followed. */
  async send(form: Form, entries: [string, string][], from: Page, url: URL): Promise<Page> {
    const [type, body] = await encode(entries, form, from);
    const request = this.requestFor(url);
    const headers = { ...request.headers, 'content-type': type, origin: from.url.origin, referer: from.url.href };
    const post: Request = { ...request, method: 'POST', headers, body, isOnce: true };
    return this.read(url, await this.tools.fetcher.fetch(post, { isSite: true, isUrgent: true }));
  }

  private async get(url: URL): Promise<Page> {
    const options = { isSite: true, isOptional: true };
    return this.read(url, await this.tools.fetcher.fetch(this.requestFor(url), options));
  }

  private requestFor(url: URL): Request {
    const headers = this.cookies.addTo(this.tools.headersFor(url.origin), url.href, true);
    return { url, method: 'GET', headers, need: () => 'all', isExempt: true };
  }

  private async read(url: URL, answer: Answer): Promise<Page> {
    const { head, fault } = answer;
    if (fault === 'http-error' && head) throw new CensusError(`${nameOf(url)} answered with status ${head.status}.`);
    const body = answer.fault ?? unpack(answer.head, answer.body);
    if (typeof body === 'string' || !head) throw new CensusError(`${nameOf(url)}: ${REASONS[fault ?? 'damaged-body']}`);
    await this.cookies.take(headerValues(head, 'set-cookie'), url.href);
    const { text: html, encoding } = decodeMarkup(body, contentType(head).charset);
    const { text = '', links } = await readDocument('html', url.href, head, body);
    const { redirectsTo } = judge(answer, url);
    const next = redirectsTo ? new URL(redirectsTo) : undefined;
    return { url, status: head.status, text, links, encoding, next, ...readForms(html) };
  }
}
