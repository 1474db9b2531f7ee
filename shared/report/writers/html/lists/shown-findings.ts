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
}

/** Every finding of the report. Several lists show them, and the file holds them once. */
export interface ShownFindings {
  findings: ShownFinding[];
  /** Of the pages that hold them, where known. */
  titles: Map<string, string>;
  /** The URLs of the site's sections. */
  folders: string[];
}

export interface PageToEdit {
  url: string;
  title?: string;
  file?: string;
  /** The sections in which it lies. */
  folders: string[];
  problems: { finding: ShownFinding; place: ShownPlace }[];
}

/** Most places of a large report are in the template, so 1 stands for just that. */
type PackedPlace = [page: number, line: number, text: string, rest?: Partial<ShownPlace> | 1];

interface Packed {
  rules: ShownRule[];
  folders: string[];
  pages: { page: string; file?: string; title?: string }[];
  findings: (Omit<FindingGroup, 'places'> & { rule: number; places: PackedPlace[]; total: number })[];
}

/** A footer's links stand on the same pages, so a place names its page by number. */
export function pack({ findings, titles, folders }: ShownFindings): Packed {
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const pages: Packed['pages'] = [];
  const numbers = new Map<string, number>();
  function packPlace({ page, file, line, text, documentPage, accepted, template }: ShownPlace): PackedPlace {
    const number = numbers.get(page) ?? pages.push({ page, file, title: titles.get(page) }) - 1;
    numbers.set(page, number);
    if (documentPage || accepted) return [number, line, text, { documentPage, accepted, template }];
    return template ? [number, line, text, 1] : [number, line, text];
  }
  const packed = findings.map(({ rule, places: { items, total }, ...group }) => {
    return { ...group, rule: rules.indexOf(rule), places: items.map(packPlace), total };
  });
  return { rules, folders, pages, findings: packed };
}

export function unpack({ rules, folders, pages, findings }: Packed): ShownFindings {
  function unpackPlace([number, line, text, rest]: PackedPlace): ShownPlace {
    const { page, file } = pages[number] as Packed['pages'][number];
    return { page, file, line, text, ...(rest === 1 ? { template: true } : rest) };
  }
  return {
    findings: findings.map(({ rule, places, total, ...group }) => {
      return { ...group, rule: rules[rule] as ShownRule, places: { items: places.map(unpackPlace), total } };
    }),
    folders,
    titles: new Map(pages.flatMap(({ page, title }) => (title ? [[page, title]] : []))),
  };
}

/** Those with the most problems first, and each one's problems from its top down. */
export function pagesToEdit({ findings, titles, folders }: ShownFindings): PageToEdit[] {
  const listed = new Map(folders.map((folder) => [folder, folder]));
  // It gives the map's own strings, so that the pages of a folder share its name.
  const foldersOf = (url: string): string[] =>
    [...url.matchAll(/\//g)].flatMap(({ index }) => listed.get(url.slice(0, index + 1)) ?? []);
  const pages = new Map<string, PageToEdit>();
  for (const finding of findings.filter(({ rule }) => rule.isForEditors)) {
    for (const place of finding.places.items.filter(({ accepted, template }) => !accepted && !template)) {
      const { page: url, file } = place;
      const page = pages.get(url) ?? { url, title: titles.get(url), file, folders: foldersOf(url), problems: [] };
      pages.set(url, page);
      page.problems.push({ finding, place });
    }
  }
  const height = ({ line, documentPage = line }: ShownPlace): number => documentPage;
  for (const { problems } of pages.values()) problems.sort((a, b) => height(a.place) - height(b.place));
  return [...pages.values()].sort((a, b) => b.problems.length - a.problems.length);
}

/** `source` is a rule's id, for what it found that is not accepted, or `accepted`. */
export function findingsFrom({ findings }: ShownFindings, source: string): ShownFinding[] {
  return findings.filter(({ rule, isAccepted }) => (isAccepted ? 'accepted' : rule.id) === source);
}
