import type { DocumentRow } from '../../format/document-row.ts';
import type { UrlRow } from '../../format/row-format.ts';
import type { Entry } from '../../model/entry.ts';
/** What a stored file was read as. The root of XML says whether it is a feed or an SVG file. */
import { MANIFEST_TYPE } from '../../model/kind.ts';
import { NO_URL, ORPHAN } from '../../model/url-number.ts';
import { isPermanent } from '../../rules/advice/moved-link.ts';
import { archivedAddress } from '../../rules/archived.ts';
import { indexLine } from '../../storage/cdxj.ts';
import { writeChange } from '../comparing/change-passes.ts';
import type { DeadFields } from '../comparing/comparison.ts';
import type { ReportJob } from '../report-job.ts';

const STORED_TYPES: Record<string, string> = { html: 'text/html', css: 'text/css', image: 'image/svg+xml' };

export function deadFields({ baseline, state, urls, spec }: ReportJob, number: number): DeadFields {
  return state.comparison.deadFields(
    urls,
    number,
    state.graph.pages.get(number),
    baseline ? spec.startedAt : undefined,
  );
}

function urlRow(job: ReportJob, number: number, entry?: Entry): UrlRow {
  const { urls, state, spec } = job;
  const depth = state.graph.depth(urls, number);
  const urlOrNull = (taskId: number): string | null => (taskId === NO_URL ? null : urls.url(taskId));
  const named = (counts?: number[]): UrlRow['words'] =>
    counts && Object.fromEntries(spec.settings.words.map((word, index) => [word, counts[index] ?? 0]));
  const page = entry?.page;
  const isSuspected = state.suspected.get(number) === 1;
  const isLoop = urls.reason(number) === 'redirect-loop';
  return {
    url: urls.url(number),
    internal: urls.isSite(number),
    outcome: urls.outcome(number),
    status: urls.status(number),
    reason: urls.reason(number),
    kind: urls.kind(number),
    bytes: entry?.bytes ?? null,
    depth: depth === ORPHAN ? null : depth,
    redirectsTo: urlOrNull(urls.redirectsTo(number)),
    // A temporary redirect's may be a log-in's token.
    redirectFragment: isPermanent(urls.status(number)) ? entry?.redirectFragment : undefined,
    foundOn: urlOrNull(urls.parent(number)),
    inlinks: state.graph.inlinks.get(number),
    finalUrl: urls.redirectsTo(number) === NO_URL || isLoop ? null : urlOrNull(urls.end(number)),
    lastModified: entry?.lastModified ?? null,
    milliseconds: entry?.milliseconds ?? null,
    sameAs: urlOrNull(state.distinct.sameAs(number)) ?? undefined,
    noindex: page?.isNoindex || undefined,
    suspected: isSuspected || undefined,
    archived: isSuspected || urls.outcome(number) === 'dead' ? archivedAddress(urls, number) : undefined,
    rendered: urls.isRendered(number) || undefined,
    neededCookies: entry?.neededCookies,
    ...state.edits.fields(number, entry, spec.startedAt, job.baseline !== null),
    title: page?.title,
    words: named(page?.words),
    documentWords: named(entry?.document?.words),
    ...deadFields(job, number),
    blindSpot: state.comparison.fates.blindSpots.get(number) === 1 || undefined,
    ...state.comparison.carried.take(urls.size),
  };
}

function highlightRedirect({ urls, state }: ReportJob, number: number): void {
  const chain = urls.hops(number);
  const pages = state.graph.pages.get(number);
  if (pages === 0 && !urls.isStart(number)) return;
  const status = urls.status(number);
  state.highlights.addRedirect(chain.length, pages, () => ({ hops: chain.map((hop) => urls.url(hop)), status, pages }));
}

/** Writes URLs' rows, and counts them everywhere that they count. */
export function writeUrlRows(job: ReportJob, sources: { number: number; entry?: Entry }[]): void {
  const { totals, sections, highlights, outputs, comparison, inventory } = job.state;
  const documents: DocumentRow[] = [];
  const indexLines: string[] = [];
  const rows = sources.map(({ number, entry }) => {
    const row = urlRow(job, number, entry);
    totals.count(row);
    job.state.edits.addRow(row);
    if (entry?.isUnchanged && (entry.page || entry.document)) totals.unchanged++;
    const isDocument = entry?.documentFormat !== undefined && row.outcome === 'ok';
    if (isDocument) documents.push(inventory.add(row, entry, job.spec.startedAt));
    sections.addRow(row, isDocument);
    highlights.addRow(row, entry?.page?.digest);
    if (row.outcome === 'redirect') highlightRedirect(job, number);
    if (entry?.stored) {
      const read = entry.isManifest ? MANIFEST_TYPE : entry.document?.mimeType;
      const mime = read ?? STORED_TYPES[row.kind ?? ''] ?? 'application/xml';
      indexLines.push(indexLine(row.url, mime, row.status ?? 200, entry.stored));
    }
    const isAdded = job.baseline !== null && comparison.isAdded(job.urls, number);
    if (isAdded) writeChange(job, { change: 'added', url: row.url });
    if (isAdded || (job.baseline && comparison.isJudgedTwice(job.urls, number))) comparison.totalsNow.count(row);
    return row;
  });
  outputs.addToIndex(indexLines);
  outputs.add((writer) => writer.urls?.(rows, job.spec.settings) ?? writer.documents?.(documents));
}
