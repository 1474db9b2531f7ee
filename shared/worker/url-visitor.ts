import { hash } from 'node:crypto';
import { mayBeBotWall } from '../fetch/bot-wall.ts';
import { contentType, guessKind, isReadable } from '../fetch/content-type.ts';
import type { Need } from '../fetch/exchange.ts';
import type { Fetcher } from '../fetch/fetcher.ts';
import { unpack, unpackStart } from '../fetch/unpack.ts';
import { judge } from '../fetch/verdict.ts';
import { type Answer, declaredLength, type Head, isSuccess } from '../model/answer.ts';
import type { Role } from '../model/batch.ts';
import { CensusError } from '../model/census-error.ts';
import { type Kind, kindByName } from '../model/kind.ts';
import { KEPT_URL_LENGTH, toLinkList } from '../model/link-list.ts';
import type { Visit } from '../model/visit.ts';
import { readStylesheet } from '../read/css/read-stylesheet.ts';
import { readSitemap } from '../read/sitemap/sitemap.ts';
import type { Settings } from '../settings/settings.ts';
import { type WarcRecord, warcRecord } from '../storage/warc-record.ts';
import { type Backlog, weightOf } from './backlog.ts';
import type { Examiner } from './page-examiner.ts';

export interface Hop {
  url: URL;
  role: Role;
  isSite: boolean;
  hadLogin: boolean;
  headers: Record<string, string>;
}

export interface Visited {
  visit: Visit;
  setCookies: string[];
  record?: WarcRecord;
}

export interface VisitorTools {
  fetcher: Fetcher;
  settings: Settings;
  examiner: Examiner;
  /** Counts the pages that wait for the examiner. */
  unread: Backlog;
  secretValues: string[];
}

function kindOf(url: URL, head: Head, bodyStart: Buffer): Kind {
  return contentType(head).kind ?? guessKind(url, head, unpackStart(head, bodyStart));
}

function needOf(hop: Hop, head: Head, start: Buffer | null): Need {
  if (!isSuccess(head)) return mayBeBotWall(head.status) ? 'start' : 'none';
  if (hop.role === 'sitemap') return 'all';
  if (!hop.isSite) return 'none';
  const kind = start ? kindOf(hop.url, head, start) : contentType(head).kind;
  if (kind === null) return 'start';
  return isReadable(kind) ? 'all' : 'none';
}

/** Requests one URL, without following its redirect, and reads as much of it as the census needs. */
export class UrlVisitor {
  private readonly tools: VisitorTools;

  constructor(tools: VisitorTools) {
    this.tools = tools;
  }

  async visit(hop: Hop): Promise<Visited> {
    const answer = await this.ask(hop);
    const { outcome, reason, redirectsTo } = judge(answer, hop.url, !hop.isSite || hop.hadLogin);
    const visit: Visit = {
      url: hop.url.href,
      outcome,
      status: answer.head?.status ?? null,
      reason,
      kind: null,
      bytes: null,
      redirectsTo: redirectsTo?.slice(0, KEPT_URL_LENGTH) ?? null,
    };
    const visited: Visited = {
      visit,
      setCookies: redirectsTo ? [answer.head?.headers['set-cookie'] ?? []].flat() : [],
    };
    if (answer.fault !== null || outcome !== 'ok') return visited;

    const { head } = answer;
    visit.kind = kindOf(hop.url, head, answer.body);
    visit.bytes = declaredLength(head);
    if (hop.role !== 'sitemap' && !(hop.isSite && isReadable(visit.kind))) return visited;

    await this.read(visit, hop.role, head, answer.body);
    const isWanted = this.tools.settings.focus.length === 0 || visit.page?.isOnTopic;
    if (this.tools.settings.store && visit.page && isWanted && hop.role !== 'probe') {
      const { body } = answer;
      const sha256 = head.headers['content-encoding'] ? hash('sha256', body) : visit.page.digest;
      visited.record = warcRecord({ url: visit.url, head, body, sha256 }, this.tools.secretValues);
    }
    return visited;
  }

  /** HEAD goes first where the name suggests a file without links, but is believed only when it says yes. */
  private async ask(hop: Hop): Promise<Answer> {
    const { url, headers, isSite } = hop;
    const request = { url, headers, need: (head: Head, start: Buffer | null) => needOf(hop, head, start) };
    const likelyKind = hop.role === 'link' ? kindByName(url.pathname) : null;
    const isHeadFirst = likelyKind !== null && !isReadable(likelyKind);
    if (isHeadFirst) {
      const answer = await this.tools.fetcher.fetch({ ...request, method: 'HEAD' }, isSite);
      if (answer.fault === null) {
        const { outcome, reason } = judge(answer, url, false);
        if (outcome === 'ok' && !(isSite && isReadable(kindOf(url, answer.head, answer.body)))) return answer;
        if (reason === 'retry-later') return answer;
      }
    }
    return this.tools.fetcher.fetch({ ...request, method: 'GET' }, isSite, isHeadFirst);
  }

  private async read(visit: Visit, role: Role, head: Head, received: Buffer): Promise<void> {
    const body = unpack(head, received);
    if (typeof body === 'string') {
      Object.assign(visit, { outcome: 'unsure', reason: body, kind: null, bytes: null });
      return;
    }
    visit.bytes = body.length;
    const { examiner, unread } = this.tools;
    unread.change(weightOf(body.length));
    try {
      if (role === 'sitemap') {
        const { pages, sitemaps } = readSitemap(body, visit.url);
        Object.assign(visit, { links: toLinkList(pages.map((page) => ({ ...page, fragment: '' }))), sitemaps });
      } else if (visit.kind === 'html') {
        Object.assign(visit, await examiner.examine(visit.url, head, body));
      } else {
        const links = readStylesheet(body, { url: visit.url, charset: contentType(head).charset });
        // In a style sheet a fragment picks a part of an image or a font.
        visit.links = toLinkList(links.map((link) => ({ ...link, fragment: '' })));
      }
    } catch (error) {
      Object.assign(visit, {
        outcome: 'unsure',
        reason: error instanceof CensusError ? 'damaged-body' : 'crawler-error',
      });
    } finally {
      unread.change(-weightOf(body.length));
    }
  }
}
