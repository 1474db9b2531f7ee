import type { Report } from '../../format/report-format.ts';
import type { Fate, FinishedArchive, PageLoads } from '../../model/archive.ts';
import type { Gaps } from '../../model/gaps.ts';
import type { Reason } from '../../model/reason.ts';
import { Column } from '../../tables/column.ts';
import { counted, grouped, size } from '../wording.ts';
import { type Lack, notArchivedCsv } from '../writers/not-archived-csv.ts';

type Summary = NonNullable<Report['archive']>;

const sum = (counts: number[]): number => counts.reduce((all, count) => all + count, 0);
const isLacking = (fate: Fate): fate is Reason => fate !== 'stored' && fate !== 'absent';

/** How whole the archive is. */
export class ArchiveTally {
  private files = 0;
  private pages = 0;
  private incompletePages = 0;
  /** URLs by reason. */
  private missing: Record<string, number> = {};
  private firstMissing = '';
  /** 1 for a file that is listed with a page. */
  private readonly listed = new Column(Uint8Array);
  /** For the files that lead to others: all that is lacking from there on. */
  private lackingBehind = new Map<number, number[]>();
  rows = 0;

  /** Counts a page, and gives what it lacks. */
  readPage(archive: FinishedArchive, { page, loads, unrendered }: PageLoads): Lack[] {
    const files = new Set([page, ...loads].flatMap((file) => this.lackingFrom(archive, file)));
    const lackOf = (file: number, reason: Fate): Lack => ({ page: archive.url(page), url: archive.url(file), reason });
    const lacks = [...files].map((file) => lackOf(file, archive.fate(file)));
    for (const file of files) this.listed.set(file, 1);
    if (unrendered && !files.has(page)) {
      lacks.push(lackOf(page, unrendered));
      this.countMissing(unrendered, archive.url(page));
    }
    this.pages++;
    if (lacks.length > 0) this.incompletePages++;
    return lacks;
  }

  /** Counts a file, once all pages are read. Gives its row if it is lacking, and no page has named it. */
  readFile(archive: FinishedArchive, file: number): Lack[] {
    const fate = archive.fate(file);
    if (fate === 'stored') this.files++;
    if (!isLacking(fate) || fate === 'excluded') return [];
    this.countMissing(fate, archive.url(file));
    return this.listed.get(file) ? [] : [{ page: null, url: archive.url(file), reason: fate }];
  }

  conclude(archive: FinishedArchive, gaps: Gaps): void {
    if (archive.unlisted > 0) this.countMissing('max-urls', archive.url(0), archive.unlisted);
    const count = sum(Object.values(this.missing));
    if (count > 0) gaps.add('not-archived', () => this.firstMissing, count);
  }

  /** `lengths` are those of the WARC files. */
  summary(lengths: ReadonlyMap<string, number>): Summary {
    const { files, pages, incompletePages, missing } = this;
    return { files, bytes: sum([...lengths.values()]), pages, incompletePages, missing };
  }

  private countMissing(reason: Reason, url: string, count = 1): void {
    this.missing[reason] = (this.missing[reason] ?? 0) + count;
    this.firstMissing ||= url;
  }

  private lackingFrom(archive: FinishedArchive, first: number): number[] {
    if (archive.leadsTo(first).length === 0) return isLacking(archive.fate(first)) ? [first] : [];
    const known = this.lackingBehind.get(first);
    if (known) return known;
    const reached = new Set([first]);
    for (const file of reached) for (const next of archive.leadsTo(file)) reached.add(next);
    const lacking = [...reached].filter((file) => isLacking(archive.fate(file)));
    this.lackingBehind.set(first, lacking);
    return lacking;
  }
}

/** A note, so that every form of the report has it. */
export function archiveNote({ files, bytes, pages, incompletePages, missing }: Summary): string {
  const lacking = sum(Object.values(missing));
  const holds = `The archive holds ${counted(files, 'URL')} in ${size(bytes)}`;
  if (lacking + incompletePages === 0) return `${holds}, and lacks nothing that its pages are known to load.`;
  const lack = incompletePages === 1 ? 'lacks something that it loads' : 'lack something that they load';
  const pageFigures = `${grouped(incompletePages)} of its ${counted(pages, 'page')} ${lack}`;
  return `${holds}${lacking > 0 ? `, and lacks ${grouped(lacking)}` : ''}. ${pageFigures}. See ${notArchivedCsv.file}.`;
}
