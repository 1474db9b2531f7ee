import { contentType, guessKind, savedAs } from '../../fetch/content-type.ts';
import type { Request } from '../../fetch/exchange.ts';
import { judge } from '../../fetch/judge.ts';
import { Semaphore } from '../../fetch/semaphore.ts';
import { type Answer, BODY_BYTES, type Head, headerValues, isSuccess } from '../../model/answer.ts';
import type { Format } from '../../model/document.ts';
import { isDocumentKind } from '../../model/kind.ts';
import { keptUrl, toLinkList } from '../../model/link-list.ts';
import type { Reason } from '../../model/reason.ts';
import { unanswered } from '../../model/visit.ts';
import { formatOf } from '../../read/format-of.ts';
import { Spool } from '../../storage/spool.ts';
import type { WorkerTools } from '../task-runner.ts';
import type { Hop, UrlVisitor, Visited } from '../url-visitor.ts';
import { BodySink } from './body-sink.ts';
import { captureOf, type Download } from './capture.ts';
import { importsOf, inlineImportsOf } from './module-imports.ts';
import { RecordKeeper } from './record-keeper.ts';

const LARGE_BODIES = 8;
const NO_BYTES = Buffer.alloc(0);
const ONLY_LINKS = { words: [], focus: [], fragments: false, render: 'never' as const };

/** Downloads one URL for the archive, without following its redirect. What it answers is no verdict. */
export class FileVisitor {
  readonly keeper: RecordKeeper;
  private readonly largeBodies = new Semaphore(LARGE_BODIES);

  constructor(
    private readonly tools: WorkerTools,
    private readonly reader: Pick<UrlVisitor, 'readJob'>,
  ) {
    this.keeper = new RecordKeeper(tools);
  }

  async visit(hop: Hop): Promise<Visited> {
    const { backend, edge, fetcher } = this.tools;
    const { url, isSite } = hop;
    // A large body can't be unpacked to look for secrets.
    const headers = edge.isEmpty ? hop.headers : { ...hop.headers, 'accept-encoding': 'identity' };
    await this.keeper.open();
    /** A request may be sent several times. */
    const sinks = new Map<Head, BodySink>();
    let isAnswered = false;
    const request: Request = {
      url,
      method: 'GET',
      headers,
      // Once it has answered, it may be sent again as a control. An error's start may show a bot wall.
      need: (head) => (isSuccess(head) && !isAnswered ? 'all' : head.status >= 400 ? 'start' : 'none'),
      sinkFor: (head) => {
        for (const earlier of sinks.values()) earlier.close();
        const spool = new Spool(backend, this.formatOf(url, head) ? BODY_BYTES : undefined);
        const limits = { roomBytes: this.keeper.roomBytes, largeBodies: this.largeBodies };
        const sink = new BodySink(this.tools, head, spool, limits);
        sinks.set(head, sink);
        return sink;
      },
    };
    let visited: Visited | undefined;
    try {
      const answer = await fetcher.fetch(request, { isSite });
      isAnswered = true;
      visited = await this.take({ ...hop, headers }, answer, (answer.head && sinks.get(answer.head)) ?? undefined);
      return visited;
    } finally {
      for (const sink of sinks.values()) {
        sink.close();
        if (sink.spool !== visited?.captured?.[0]?.spool) await sink.spool.discard();
      }
    }
  }

  /** What it is read as: for what it loads in turn, or for a secret in its packed text. */
  private formatOf(url: URL, head: Head, start: Buffer = NO_BYTES): Format | null {
    const { kind: declared, type } = contentType(head);
    const kind = declared ?? guessKind(url, head, start);
    const facts = { kind, type, path: url.pathname, savedAs: savedAs(head), start: () => NO_BYTES };
    return formatOf(facts, !this.tools.edge.isEmpty) as Format | null;
  }

  private async take({ url, headers, isSite }: Hop, answer: Answer, sink?: BodySink): Promise<Visited> {
    const { edge } = this.tools;
    const setCookies = headerValues(answer.head, 'set-cookie');
    if (isSite) for (const one of setCookies) edge.takeCookie(one, url.href, false);
    const refused = (reason: Reason): Visited => ({ visit: unanswered(url.href, reason), setCookies: [] });
    const ended = await sink?.spool.end();
    if (sink?.refusal) return refused(sink.refusal);

    const { outcome, reason, redirectsTo } = judge(answer, url);
    const status = answer.head?.status ?? null;
    const facts = { url: url.href, outcome, reason, status, kind: null, bytes: null };
    const visited: Visited = { visit: { ...facts, redirectsTo: redirectsTo && keptUrl(redirectsTo) }, setCookies: [] };
    if (answer.fault !== null || (outcome !== 'ok' && outcome !== 'redirect')) return visited;

    const { head } = answer;
    const download: Download = { url: url.href, request: { headers }, head, body: NO_BYTES, sha256: ended?.sha256 };
    if (!sink) {
      visited.setCookies = setCookies;
      download.head = { ...head, headers: { ...head.headers, 'content-encoding': undefined } };
    } else if (ended?.body) {
      download.body = ended.body;
      await this.read(download, visited, isSite);
    } else {
      if (sink.showsSecret || (!edge.isEmpty && head.headers['content-encoding'])) return refused('holds-secret');
      download.spool = sink.spool;
    }
    return { ...visited, captured: [await captureOf(this.tools, download)] };
  }

  private async read(download: Download, { visit }: Visited, isSite: boolean): Promise<void> {
    const { url, head, body } = download;
    if (contentType(head).kind === 'script') visit.links = toLinkList(await importsOf(download, isSite));
    const format = this.formatOf(new URL(url), head, body);
    if (!format) return;
    const job = { url, format, head, body, settings: ONLY_LINKS, archiving: null, wantsDocument: true };
    const { document } = await this.reader.readJob(job);
    if (isDocumentKind(format)) download.documentText = JSON.stringify(document ?? '');
    else {
      const links = [...(document?.links ?? []), ...(format === 'html' ? await inlineImportsOf(download) : [])];
      visit.links = toLinkList(links.filter(({ isLoaded, malformed }) => isLoaded && !malformed));
    }
    if (format === 'html') visit.kind = format;
  }
}
