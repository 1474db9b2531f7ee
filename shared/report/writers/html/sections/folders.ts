import type { Report } from '../../../../format/report-format.ts';
import { asFolder } from '../lists/narrowing.ts';
import { renderList } from '../lists/render-list.ts';
import type { ListedSection } from '../lists/section-layout.ts';
import type { PageToEdit } from '../lists/shown-findings.ts';
import { tally } from '../tally.ts';
import type { Section } from './section.ts';

const DEEPEST = 12;

/** The folders in which a URL lies, from its root down. */
export function foldersOf(url: string): string[] {
  const path = url.replace(/[?#].*/s, '');
  return [...path.matchAll(/\//g)].slice(2, 3 + DEEPEST).map(({ index }) => path.slice(0, index + 1));
}

/** How many of these pages each folder holds, with its subfolders. */
export const pagesByFolder = (pages: string[]): Map<string, number> =>
  new Map(tally(pages.flatMap((page) => foldersOf(asFolder(page)))));

function withSubfolders(folder: string, all: Report['sections'], pagesToEdit: number): ListedSection {
  const within = all.filter((section) => section.folder.startsWith(folder));
  const sum = (key: 'pages' | 'documents' | 'bytes' | 'deadLinks'): number =>
    within.reduce((total, section) => total + section[key], 0);
  return {
    folder,
    pages: sum('pages'),
    documents: sum('documents'),
    bytes: sum('bytes'),
    deadLinks: sum('deadLinks'),
    pagesToEdit,
  };
}

/** Nothing for a site of one folder. Folders of nothing but pictures, styles or dead URLs are nobody's section. */
export function foldersSection({ sections, list }: Report, toEdit: PageToEdit[], origin: string): Section[] {
  const counts = pagesByFolder(toEdit.map(({ url }) => url));
  const items = sections
    .map(({ folder }) => withSubfolders(folder, sections, counts.get(folder) ?? 0))
    .filter(({ pages, documents, pagesToEdit }) => pages + documents + pagesToEdit > 0)
    .sort((a, b) => b.pagesToEdit - a.pagesToEdit || b.pages - a.pages);
  if (items.length < 2 || list) return [];
  const body = renderList('sections', { items }, { label: 'Sections', origin, file: 'report.json', rows: 5 });
  const lead = 'The largest folders, each with its subfolders. Those with the most to edit come first.';
  return [{ id: 'sections', title: 'Sections', count: items.length, lead, body }];
}
