import type { Report } from '../../../format/report-format.ts';
import { NO_OWNER } from './lists/narrowing.ts';
import type { ShownFindings } from './lists/shown-findings.ts';
import { type Content, html } from './markup.ts';
import { foldersOf, pagesByFolder } from './sections/folders.ts';
import { defused } from './site-text.ts';
import { abridged, shortUrl, withoutOrigin } from './url-link.ts';

/** Where there are more, the site gives each page a folder, and a folder of one page is no section. */
const MOST_SECTIONS = 2000;

function renderChoice(name: string, label: string, all: string, choices: [value: string, text: string][]): Content {
  const options = choices.map(([value, text]) => html`<option value="${value}">${text}</option>`);
  return (
    choices.length > 0 &&
    html`<select class="scope scripted" name="${name}" aria-label="${label}" autocomplete="off"><option value="">${all}</option>${options}</select>`
  );
}

/** Each folder in which a page has a finding, and each of the `listed` ones that has pages. */
export function renderSectionFilter({ findings }: ShownFindings, listed: Report['sections'], origin: string): Content {
  const pages = new Set<string>();
  for (const { places } of findings) for (const { page, template } of places.items) if (!template) pages.add(page);
  const large = new Set(listed.flatMap(({ folder, pages, documents }) => (pages + documents > 0 ? folder : [])));
  let folders = [...new Set([...pages, ...large].flatMap(foldersOf))].filter((folder) => folder !== `${origin}/`);
  if (folders.length > MOST_SECTIONS) {
    const sizes = pagesByFolder([...pages]);
    folders = folders.filter((folder) => large.has(folder) || sizes.get(folder) !== 1);
  }
  const choices = folders
    .map((folder): [string, string] => [withoutOrigin(folder, origin), abridged(shortUrl(folder, origin))])
    .sort(([, a], [, b]) => (a < b ? -1 : 1));
  return renderChoice('section', 'Section', 'All sections', choices);
}

export function renderOwnerFilter({ owners = [] }: Report): Content {
  const choices = owners.map(({ name }): [string, string] => [name ?? NO_OWNER, defused(name ?? 'No owner')]);
  return renderChoice('owner', 'Owner', 'All owners', choices);
}
