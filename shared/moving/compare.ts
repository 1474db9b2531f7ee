import type { SecondLookOptions } from '../local/second-look.ts';
import { CensusError } from '../model/census-error.ts';
import { isCensusGap } from '../model/gaps.ts';
import { isMostOf } from '../model/shares.ts';
import { counted } from '../report/wording.ts';
import { Addresses } from './addresses.ts';
import { BreakageFinder } from './breakage.ts';
import { CrawledSite, type SitePage } from './crawled-site.ts';
import { writeMaps } from './maps.ts';
import { type Move, type MoveRow, RESULTS } from './move.ts';
import { openMoveFolder, writeMoveFolder } from './move-folder.ts';
import type { KeptLink, WantedLinks } from './page-reading.ts';
import { type Fate, Results } from './results.ts';
import { Ways } from './ways.ts';

export interface CompareOptions extends SecondLookOptions {
  /** The folder for the lists, the page and the maps. Without it, nothing is written. */
  out?: string;
  /** Called with the number of stored pages that are read, and of all. */
  onRead?(done: number, total: number): void;
}

const inlinksOf = ({ old: { row } }: Fate): number => row.inlinks ?? Number(row.foundOn !== null);

function rowOf(fate: Fate): MoveRow {
  const { old, result, by, answer, candidates } = fate;
  return {
    old: old.url,
    new: fate.new,
    result,
    by,
    inlinks: inlinksOf(fate),
    answer,
    candidates,
    title: old.title ?? '',
  };
}

function notesOn({ report, pages }: CrawledSite, name: 'old' | 'new'): string[] {
  const unstored = [...pages.values()].filter(({ isStored }) => !isStored).length;
  const missed = name === 'old' ? 'Pages that it missed are not listed.' : 'A lost page may stand in what it missed.';
  const gaps = report.gaps
    .filter((gap) => isCensusGap(gap) && !gap.reason.startsWith('document-'))
    .map(({ reason }) => reason);
  const causes = [...new Set([report.stoppedBy ?? [], gaps].flat())].join(', ');
  const files = counted(unstored, 'page or document', 'pages or documents');
  return [
    causes ? `The crawl of the ${name} site did not see all of it (${causes}). ${missed}` : [],
    unstored > 0
      ? `The ${name} report did not store ${files}. For those, only titles, names and sizes were compared.`
      : [],
  ].flat();
}

/** Tells what became of each page and document of an old site on a new one. Both are given by their report folders. */
export async function compare(
  oldPath: string,
  newPath: string,
  { out, onRead, ...options }: CompareOptions = {},
): Promise<Move> {
  const mappedBefore = out === undefined ? new Set() : await openMoveFolder(out);
  const [before, after] = [await CrawledSite.open(oldPath), await CrawledSite.open(newPath)];
  if (after.report.list) throw new CensusError(`${newPath} is the report of a list. The new site needs a crawl.`);
  const addresses = new Addresses(before, after);
  const breakage = new BreakageFinder(before);
  let done = 0;
  const read = (
    site: CrawledSite,
    wanted: WantedLinks,
    take: (page: SitePage, links: KeptLink[]) => void,
  ): Promise<void> =>
    site.read(wanted, (page, links) => {
      if (options.signal?.aborted) throw new CensusError('It was cancelled.');
      take(page, links);
      onRead?.(++done, before.pages.size + after.pages.size);
    });
  const readNew = (): Promise<void> => read(after, addresses.oldHosts, (page, links) => breakage.readNew(page, links));
  await read(before, 'anchored', (page, links) => breakage.readOld(page, links));
  await readNew();

  const ways = new Ways(after, addresses);
  const olds = [...before.pages.values()].flatMap(({ url, refreshesTo }) => (refreshesTo ? [] : url));
  return ways.ask(olds, options, readNew, async (whyUnseen) => {
    const fates = new Results(before, after, ways).all();
    fates.sort((a, b) => RESULTS.indexOf(a.result) - RESULTS.indexOf(b.result) || inlinksOf(b) - inlinksOf(a));
    const counts = Object.fromEntries(
      RESULTS.map((result) => [result, fates.filter((fate) => fate.result === result).length]),
    ) as Move['counts'];

    // A redirect that works may do so by the very map that is about to be replaced.
    const mapped = fates.filter(
      ({ result, old }) => result === 'moved' || (result === 'redirected' && mappedBefore.has(old.url)),
    );
    const needs = mapped.map(({ old, way, new: to }) => {
      const from = ways.startOf(old.url);
      return { old: old.url, from, to: to ?? way.url, isShadowed: after.rows.get(from)?.outcome === 'ok' };
    });
    const standIns = new Set(fates.flatMap(({ old, showsAnother }) => (showsAnother ? ways.startOf(old.url) : [])));
    const own = [...after.pages.values()].flatMap(({ url, refreshesTo }) =>
      refreshesTo || standIns.has(url) ? [] : url,
    );
    const pages = new Set([...own, ...needs.map(({ to }) => to)]);
    const { maps, unmapped } = writeMaps(needs, {
      origin: after.origin,
      pages,
      olds: olds.map((url) => ways.startOf(url)),
    });

    const isBlind = counts.unsure > 0 && (whyUnseen !== undefined || isMostOf(counts.unsure, fates.length));
    const move: Move = {
      from: before.origin,
      to: after.origin,
      counts,
      rows: fates.map(rowOf),
      broken: await breakage.find(fates),
      unmapped,
      notes: [
        ...(whyUnseen ? [`The new site was asked for the old paths. ${whyUnseen}`] : []),
        ...notesOn(before, 'old'),
        ...notesOn(after, 'new'),
      ],
      exitCode: counts.moved + counts.lost > 0 ? 1 : isBlind ? 2 : 0,
    };
    if (out !== undefined) await writeMoveFolder(out, move, maps, new Set(needs.map(({ old }) => old)));
    return move;
  });
}
