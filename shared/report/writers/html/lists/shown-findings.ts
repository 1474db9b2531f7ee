import type { Rule } from '../../../../rules/rule.ts';
import type { FindingGroup, ShownPlace } from '../../report-view.ts';

/** What the browser needs to know of a rule. */
export interface ShownRule extends Pick<Rule['wording'], 'showsReasons' | 'textExplains'> {
  id: string;
  /** Of one finding. */
  name: string;
  /** It lists every place, if any file does. */
  file: string | null;
  /** Its findings call for an edit of the page that holds them. */
  isForEditors: boolean;
}

export interface ShownFinding extends FindingGroup {
  rule: ShownRule;
  /** How it differs from the baseline, unless it is a newly dead URL or the same as ever. */
  change?: 'broken' | 'spread';
}

/** Every finding of the report. Several lists show them, and the file holds them once. */
export interface ShownFindings {
  findings: ShownFinding[];
  /** Of the pages that hold them, where known. */
  titles: Map<string, string>;
}

export interface PageToEdit {
  url: string;
  title?: string;
  file?: string;
  problems: { finding: ShownFinding; place: ShownPlace }[];
}

/** Most places of a large report are in the template, so 1 stands for just that. */
type PackedPlace = [page: number, line: number, text: string, rest?: Partial<ShownPlace> | 1];

interface Packed {
  rules: ShownRule[];
  pages: { page: string; file?: string; title?: string; owner?: string }[];
  findings: (Omit<ShownFinding, 'places' | 'rule'> & { rule: number; places: PackedPlace[]; total: number })[];
}

/** A footer's links stand on the same pages, so a place names its page by number. */
export function pack({ findings, titles }: ShownFindings): Packed {
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const pages: Packed['pages'] = [];
  const numbers = new Map<string, number>();
  function packPlace(place: ShownPlace, change: ShownFinding['change']): PackedPlace {
    const { page, file, owner, line, text, documentPage, accepted, template } = place;
    const key = owner === undefined ? page : `${page}\n${owner}`;
    const number = numbers.get(key) ?? pages.push({ page, file, owner, title: titles.get(page) }) - 1;
    numbers.set(key, number);
    if (documentPage || accepted || (place.new && change === 'spread'))
      return [number, line, text, { documentPage, accepted, template, new: place.new }];
    return template ? [number, line, text, 1] : [number, line, text];
  }
  const packed = findings.map(({ rule, places: { items, total }, ...group }) => {
    return { ...group, rule: rules.indexOf(rule), places: items.map((place) => packPlace(place, group.change)), total };
  });
  return { rules, pages, findings: packed };
}

export function unpack({ rules, pages, findings }: Packed): ShownFindings {
  function unpackPlace([number, line, text, rest]: PackedPlace): ShownPlace {
    const { page, file, owner } = pages[number] as Packed['pages'][number];
    return { page, file, owner, line, text, ...(rest === 1 ? { template: true } : rest) };
  }
  return {
    findings: findings.map(({ rule, places, total, ...group }) => {
      return { ...group, rule: rules[rule] as ShownRule, places: { items: places.map(unpackPlace), total } };
    }),
    titles: new Map(pages.flatMap(({ page, title }) => (title ? [[page, title]] : []))),
  };
}

/** Those with the most problems first, and each one's problems from its top down. */
export function pagesToEdit({ findings, titles }: ShownFindings): PageToEdit[] {
  const pages = new Map<string, PageToEdit>();
  for (const finding of findings.filter(({ rule }) => rule.isForEditors)) {
    for (const place of finding.places.items.filter(({ accepted, template }) => !accepted && !template)) {
      const { page: url, file } = place;
      const page = pages.get(url) ?? { url, title: titles.get(url), file, problems: [] };
      pages.set(url, page);
      page.problems.push({ finding, place });
    }
  }
  const height = ({ line, documentPage = line }: ShownPlace): number => documentPage;
  for (const { problems } of pages.values()) problems.sort((a, b) => height(a.place) - height(b.place));
  return [...pages.values()].sort((a, b) => b.problems.length - a.problems.length);
}

/** A finding with only some of its places, or nothing if none is left. */
export function withPlaces(finding: ShownFinding, keeps: (place: ShownPlace) => boolean): ShownFinding | undefined {
  const items = finding.places.items.filter(keeps);
  if (items.length === 0) return undefined;
  return { ...finding, places: { items, total: items.length }, pages: new Set(items.map(({ page }) => page)).size };
}

/** `source` is a rule's id, for what it found that is not accepted, or `accepted`, or a change. */
export function findingsFrom({ findings }: ShownFindings, source: string): ShownFinding[] {
  if (source !== 'broken' && source !== 'spread')
    return findings.filter(({ rule, isAccepted }) => (isAccepted ? 'accepted' : rule.id) === source);
  return findings
    .filter(({ change, isAccepted }) => change === source && !isAccepted)
    .map((finding) => (source === 'spread' && withPlaces(finding, (place) => place.new === true)) || finding);
}
