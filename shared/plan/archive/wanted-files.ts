import { isMissing } from '../../model/answer.ts';
import type { ArchiveStep, Capture, Fate } from '../../model/archive.ts';
import { keptUrl, loadedUrls } from '../../model/link-list.ts';
import type { Reason } from '../../model/reason.ts';
import { NO_URL } from '../../model/url-number.ts';
import type { Visit } from '../../model/visit.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { NameColumn } from '../../tables/name-column.ts';
import { TextColumn } from '../../tables/text-column.ts';

/** As many as the census may have. */
const MOST = { files: 12_000_000, textBytes: 1_400_000_000 };
/** A frame counts as so many steps from its page, where a style sheet or a redirect is one. */
const FRAME_DEPTH = 4;
const UNRENDERED: (Reason | null | undefined)[] = ['needs-browser', 'render-failed', 'still-empty', 'partly-rendered'];

/** Every URL that belongs in the archive, and what has become of it. It stays empty without `archive`. */
export class WantedFiles {
  /** The census has ended, and the files are being fetched. */
  hasBegun = false;
  /** It ended by itself, and not by a stop. */
  isCensusWhole = false;
  hasListedSite = false;
  /** The files before this one were asked for, or need not be. */
  picked = 0;
  unlisted = 0;
  /** `null` until it is known. */
  readonly fates = new NameColumn<Fate>();
  /** How many steps from a page it is loaded; 0 for a file that is only linked. */
  readonly depth = new Column(Uint8Array);
  /** The file that named it first, or `NO_URL`. */
  readonly referer = new Column(Int32Array);
  /** For all but the census's pages, whose loads are many and lie in the steps. */
  leadsTo = new Map<number, number[]>();
  private readonly numbers = new FingerprintSet();
  private readonly texts = new TextColumn();
  private readonly indexed = new FingerprintSet();

  get size(): number {
    return this.numbers.size;
  }

  url(file: number): string {
    return this.texts.get(file);
  }

  /** Gives the URL's number, or `NO_URL` if the table is full. */
  add(url: string, depth = 0, referer = NO_URL): number {
    let file = this.numbers.find(url);
    if (file !== NO_URL) return file;
    if (this.size >= MOST.files || this.texts.bytes >= MOST.textBytes) {
      this.unlisted++;
      return NO_URL;
    }
    file = this.numbers.add(url);
    this.texts.push(url);
    this.depth.set(file, depth);
    this.referer.set(file, referer);
    return file;
  }

  /** Takes a visit of the census to one of the site's URLs, and the answers that its scripts got. */
  hearVisit(visit: Visit, captures: Capture[], hasFocus: boolean, step: ArchiveStep): void {
    if (!visit.links) return;
    const file = this.add(visit.url);
    if (file === NO_URL) return;
    const isOffTopic = hasFocus && (visit.page ?? visit.document)?.isOnTopic === false;
    if (isOffTopic || visit.stored) this.fates.set(file, isOffTopic ? 'excluded' : 'stored');
    if (isOffTopic) return;
    const loads = this.addLoads(file, [...loadedUrls(visit.links), ...(visit.browserLoads?.urls ?? [])], 1);
    loads.push(...this.addLostQueries(captures));
    const unrendered = [visit.renderGap, visit.reason].find((reason) => UNRENDERED.includes(reason)) ?? undefined;
    if (visit.kind === 'html') step.pages.push({ page: file, loads, unrendered });
    else if (loads.length > 0) this.leadsTo.set(file, loads);
  }

  /** Takes what a file's task answered. Its capture, if it has one, follows. */
  hearFile(file: number, { status, reason, kind, links, redirectsTo }: Visit): void {
    if (file === NO_URL) return;
    if (this.fates.get(file) !== 'stored') this.fates.set(file, isMissing(status) ? 'absent' : reason);
    const depth = this.depth.get(file);
    // Where a link's redirect leads is the census's to say.
    const urls = redirectsTo !== null && depth > 0 ? [redirectsTo] : loadedUrls(links);
    const referer = redirectsTo === null ? file : this.referer.get(file);
    const loads = this.addLoads(referer, urls, depth + (kind === 'html' && depth > 0 ? FRAME_DEPTH : 1));
    if (loads.length > 0) this.leadsTo.set(file, loads);
  }

  /** Many pages' scripts get the same answer, whose record is then named by each. */
  hearCapture(capture: Capture, step: ArchiveStep): void {
    const { url, post, stored, reason } = capture;
    const file = post === undefined ? this.add(keptUrl(url), 1) : NO_URL;
    if (file !== NO_URL && this.fates.get(file) !== 'stored')
      this.fates.set(file, stored ? 'stored' : (reason ?? null));
    if (
      stored &&
      !this.indexed.repeats(
        `${url} ${stored.original?.file ?? stored.file} ${stored.original?.offset ?? stored.offset}`,
        0,
      )
    )
      step.captures.push(capture);
  }

  /** They are listed under a name that no GET has, and with their fate, so that they are never requested. */
  private addLostQueries(captures: Capture[]): number[] {
    const hasAnswer = ({ url, post }: Capture): boolean =>
      captures.some((other) => other.stored && other.url === url && other.post === post);
    return captures.flatMap((capture) => {
      const file = capture.post === undefined || hasAnswer(capture) ? NO_URL : this.add(`${keptUrl(capture.url)}#POST`);
      if (file === NO_URL) return [];
      this.fates.set(file, capture.reason ?? 'error');
      return file;
    });
  }

  private addLoads(referer: number, urls: string[], depth: number): number[] {
    const files = new Set(urls.map((url) => this.add(keptUrl(url), depth, referer)));
    return [...files].filter((file) => file !== NO_URL);
  }
}
