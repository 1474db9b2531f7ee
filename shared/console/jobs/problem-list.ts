import type { Fault } from '../../model/finding.ts';
import { isCensusGap } from '../../model/gaps.ts';
import { isForEditors } from '../../report/findings/written-places.ts';
import { gapPhrase, STOPS } from '../../report/wording.ts';
import { readable } from '../../report/writers/html/url-link.ts';
import { RULES } from '../../rules/rules.ts';
import type { AcceptEntry } from '../../settings/option-values.ts';
import { type Group, type HeldPlace, type Rules, type State, tableOf } from './finding-table.ts';

export const FILTERS = ['type', 'owner', 'section', 'age', 'state', 'page', 'url', 'q'] as const;

/**
 * Without a `type` the list has all that calls for an edit, and without a `state` what is open. `all` lifts either.
 * The `owner` "/" is nobody, as no name starts so.
 */
export type Filter = Partial<Record<(typeof FILTERS)[number], string>>;

interface Asked {
  path: string;
  rules: Rules;
  filter: Filter;
  /** Nothing of another owner's is listed or counted. */
  onlyOf?: string;
  offset: number;
  limit: number;
}

export type ListedPlace = Omit<HeldPlace, 'sections' | 'isAcceptedByRun' | 'entry'>;

export interface ListedProblem extends Fault {
  type: string;
  isNew: boolean;
  state: State;
  /** Of the places that pass the filter. */
  first: ListedPlace;
  places: number;
  pages: number;
  owners: string[];
  /** The entries that accept them. */
  entries: AcceptEntry[];
}

export interface ListedPage {
  page: string;
  owner?: string;
  total: number;
  problems: (Fault & { type: string; place: ListedPlace })[];
}

type Facet = 'type' | 'owner' | 'section' | 'age' | 'state';
/** For each choice of a filter: how many problems there would be, the other filters staying as they are. */
export type Facets = Record<Facet, [choice: string, count: number][]>;

const FACETS: Facet[] = ['type', 'owner', 'section', 'age', 'state'];
const NOBODY = '/';
const MOST_CHOICES = 1000;
const PROBLEMS_A_PAGE = 8;

const listed = ({ sections: _, isAcceptedByRun: __, entry, ...place }: HeldPlace): ListedPlace => ({
  ...place,
  acceptedBecause: entry ? entry.reason : place.acceptedBecause,
});

function textTest(typed = ''): (fault: Fault, place: HeldPlace) => boolean {
  const terms = readable(typed).toLowerCase().split(/\s+/).filter(Boolean);
  const plain = (url: string): string => (url.includes('%') ? readable(url) : url);
  return ({ url }, { page, text, file = '' }) => {
    const all = terms.length === 0 ? '' : `${plain(url)} ${plain(page)} ${text} ${file}`.toLowerCase();
    return terms.every((term) => all.includes(term));
  };
}

/** The groups that pass, each with only its places that do. */
function select(groups: Iterable<Group>, { filter, onlyOf }: Asked): { found: Group[]; facets: Facets } {
  const { type, owner, section, age, state = 'open', page, url } = filter;
  const holdsText = textTest(filter.q);
  const tallies = FACETS.map(() => new Map<string, { count: number; last: Group }>());
  const found: Group[] = [];
  for (const group of groups) {
    const { rule, fault } = group;
    if (url !== undefined && fault.url !== url) continue;
    const isOfType = type ? [rule.id, 'all', rule.isAdvice && 'advice'].includes(type) : isForEditors(rule);
    const types = [rule.id, ...(isForEditors(rule) ? [''] : rule.isAdvice ? ['advice'] : [])];
    function count(facet: number, choice: string): void {
      const tally = tallies[facet]?.get(choice);
      if (!tally) tallies[facet]?.set(choice, { count: 1, last: group });
      else if (tally.last !== group) [tally.count, tally.last] = [tally.count + 1, group];
    }
    const places = group.places.filter((place) => {
      if ((onlyOf !== undefined && place.owner !== onlyOf) || (page && place.page !== page)) return false;
      const [itsOwner, itsAge] = [place.owner ?? NOBODY, place.isNew ? 'new' : 'known'];
      // A bit for each of the facets that it fails.
      const fails =
        (isOfType ? 0 : 1) |
        (!owner || itsOwner === owner ? 0 : 2) |
        (!section || place.page.startsWith(section) || `${place.page}/` === section ? 0 : 4) |
        (!age || itsAge === age ? 0 : 8) |
        (state === 'all' || place.state === state ? 0 : 16);
      if ((fails & (fails - 1)) !== 0 || !holdsText(fault, place)) return false;
      if ((fails & ~1) === 0) for (const one of types) count(0, one);
      if ((fails & ~2) === 0) count(1, itsOwner);
      if ((fails & ~4) === 0) for (const one of place.sections) count(2, one);
      if ((fails & ~8) === 0) count(3, itsAge);
      if ((fails & ~16) === 0) count(4, place.state);
      return fails === 0;
    });
    if (places.length > 0) found.push({ rule, fault, places });
  }
  const choices = tallies.map((tally) => {
    const counts = [...tally].map(([choice, { count }]): [string, number] => [choice, count]);
    return counts
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_CHOICES)
      .sort(([a], [b]) => (a < b ? -1 : 1));
  });
  return { found, facets: Object.fromEntries(FACETS.map((facet, at) => [facet, choices[at]])) as Facets };
}

function problemOf({ rule, fault, places }: Group): ListedProblem {
  const first = places.find(({ state }) => state === 'open') ?? (places[0] as HeldPlace);
  const entries = [...new Set(places.flatMap(({ entry }) => entry ?? []))];
  return {
    ...fault,
    type: rule.id,
    isNew: places.some(({ isNew }) => isNew),
    state: first.state,
    first: listed(first),
    places: places.length,
    pages: new Set(places.map(({ page }) => page)).size,
    owners: [...new Set(places.flatMap(({ owner }) => owner ?? []))],
    entries: entries.map(({ url, page, status, owner, reason, until, since }) => ({
      url,
      page,
      status,
      owner,
      reason,
      until,
      since,
    })),
  };
}

/** The gravest first; then new ones, then those in the most places. */
function inOrder(groups: Group[]): Group[] {
  const ranked = groups.map((group) => {
    return {
      group,
      rank: RULES.findIndex(({ id }) => id === group.rule.id),
      isNew: group.places.some(({ isNew }) => isNew),
    };
  });
  ranked.sort(
    (a, b) => a.rank - b.rank || Number(b.isNew) - Number(a.isNew) || b.group.places.length - a.group.places.length,
  );
  return ranked.map(({ group }) => group);
}

/** Those with the most problems first. What is in the template is one edit, so it stands on one page only. */
function byPage(groups: Group[]): [page: string, held: [Group, HeldPlace][]][] {
  const pages = new Map<string, [Group, HeldPlace][]>();
  for (const group of groups) {
    const example = group.places.find(({ template }) => template);
    for (const place of group.places.filter((one) => !one.template || one === example)) {
      if (!pages.has(place.page)) pages.set(place.page, []);
      pages.get(place.page)?.push([group, place]);
    }
  }
  return [...pages].sort((a, b) => b[1].length - a[1].length);
}

function pageOf([page, held]: [string, [Group, HeldPlace][]]): ListedPage {
  const first = held.sort(([, a], [, b]) => a.line - b.line).slice(0, PROBLEMS_A_PAGE);
  const problems = first.map(([{ rule, fault }, place]) => ({ ...fault, type: rule.id, place: listed(place) }));
  return { page, owner: held[0]?.[1].owner, total: held.length, problems };
}

export interface ProblemList {
  origin: string;
  startedAt: string;
  /** Why the list may lack problems. */
  whyPartial?: string;
  /** How many rows there are, and how many problems and places they hold. */
  total: number;
  counts: { problems: number; places: number };
  facets: Facets;
  problems: ListedProblem[];
  pages: ListedPage[];
}

export async function problems(asked: Asked & { by?: string }): Promise<ProblemList> {
  const { groups, origin, report } = (await tableOf(asked.path)).under(asked.rules);
  const { found, facets } = select(groups.values(), asked);
  const some = <Row>(rows: Row[]): Row[] => rows.slice(asked.offset, asked.offset + asked.limit);
  const pages = asked.by === 'page' ? byPage(found) : null;
  const gaps = report.gaps?.filter(isCensusGap) ?? [];
  return {
    origin,
    startedAt: report.startedAt,
    whyPartial: report.stoppedBy
      ? STOPS[report.stoppedBy]
      : gaps.length > 0
        ? `Not seen: ${gaps.map(gapPhrase).join(', ')}.`
        : undefined,
    total: (pages ?? found).length,
    counts: { problems: found.length, places: found.reduce((sum, { places }) => sum + places.length, 0) },
    facets,
    problems: pages ? [] : some(inOrder(found)).map(problemOf),
    pages: some(pages ?? []).map(pageOf),
  };
}

/** The places that pass the filter, whichever problem they belong to. */
export async function places(
  asked: Asked,
): Promise<{ total: number; places: (ListedPlace & Pick<ListedProblem, 'type' | 'url'>)[] }> {
  const { found } = select((await tableOf(asked.path)).under(asked.rules).groups.values(), asked);
  const all = found.flatMap((group) => group.places.map((place) => ({ group, place })));
  const some = all.slice(asked.offset, asked.offset + asked.limit);
  return {
    total: all.length,
    places: some.map(({ group, place }) => ({ ...listed(place), type: group.rule.id, url: group.fault.url })),
  };
}
