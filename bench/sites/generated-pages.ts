import { Prose, pick, randomNumbers } from './prose.ts';

export interface SiteShape {
  urls: number;
  pageBytes: number;
  linksPerPage: number;
  /** One URL in this many is missing, among those that no other page depends on. */
  missingEvery?: number;
  /** The same pages after a move: at other paths, under other titles, and with a line more. */
  hasMoved?: boolean;
  /** One page in this many links to a PDF file of its own, and to a heading that another page lacks. */
  documentEvery?: number;
  /** The same site some weeks on: one page in 20 is edited, half of the missing ones are back, and as many have gone. */
  isLater?: boolean;
}

const FOLDERS = ['news', 'research', 'people', 'courses', 'library', 'events', 'about'];
const MENU_LINKS = 10;
/** Page n links to the pages 10n + 1 to 10n + 10, so that every page can be reached. */
const CHILDREN = 10;
const EDITED_EVERY = 20;

export function pathOf(id: number): string {
  return id === 0 ? '/' : `/${FOLDERS[id % FOLDERS.length]}/${2000 + (id % 25)}/article-${id}.html`;
}

const withMovedPaths = (text: string): string => text.replace(/\/\w+\/\d{4}\/article-/g, '/story-');

/** A PDF file of one page. */
export function pdfWith(text: string): string {
  const content = `BT /F 12 Tf 72 720 Td (${text}) Tj ET`;
  const font = '<</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>';
  const objects = [
    '<</Type /Catalog /Pages 2 0 R>>',
    '<</Type /Pages /Kids [3 0 R] /Count 1>>',
    `<</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources ${font}>>`,
    `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
  ];
  let [file, table] = ['%PDF-1.4\n', 'xref\n0 5\n0000000000 65535 f \n'];
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}${table}trailer\n<</Size 5 /Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`;
}

/** Pages of a made-up site: a menu, then prose with links to child pages and to pages anywhere on the site. */
export class GeneratedPages {
  readonly #shape: SiteShape;
  readonly #phrases: string[];
  readonly #sentences: string[];

  constructor(shape: SiteShape) {
    const prose = new Prose();
    this.#shape = shape;
    this.#phrases = Array.from({ length: 5000 }, () => prose.phrase());
    // UTF-8 bytes held as latin1: a page's length is then its size, and sending it needs no encoding.
    this.#sentences = Array.from({ length: 20_000 }, () => Buffer.from(prose.sentence()).toString('latin1'));
  }

  /** The number of the page at `path`, if there is one. */
  find(path: string): number | undefined {
    const { urls, missingEvery, hasMoved, isLater } = this.#shape;
    const id = path === '/' ? 0 : Number(path.slice(path.lastIndexOf('-') + 1, -'.html'.length));
    const shift = isLater && missingEvery ? Math.floor(id / missingEvery) % 2 : 0;
    const isMissing = missingEvery !== undefined && id % missingEvery === shift && id * CHILDREN >= urls;
    return id < urls && (hasMoved ? withMovedPaths(pathOf(id)) : pathOf(id)) === path && !isMissing ? id : undefined;
  }

  /** The page's bytes, as latin1. */
  render(id: number): string {
    const { urls, pageBytes, linksPerPage, documentEvery, isLater } = this.#shape;
    const random = randomNumbers(id);
    const link = (to: number): string => `<a href="${pathOf(to)}">${this.#phrases[to % this.#phrases.length]}</a>`;
    const title = pick(this.#phrases, random);

    let page = `<!doctype html>\n<html lang="en">\n<head><meta charset="utf-8"><title>${title} ${id}</title></head>\n<body>\n<nav><ul>\n`;
    for (let item = 0; item < MENU_LINKS; item++) page += `<li class="menu-item">${link(item % urls)}</li>\n`;
    page += `</ul></nav>\n<main id="content"><h1>${title}</h1>\n<p>`;

    const links = linksPerPage - MENU_LINKS;
    for (let index = 1; index <= links; index++) {
      const child = id * CHILDREN + index;
      page += `${link(index <= CHILDREN && child < urls ? child : Math.floor(random() * urls))} `;
      while (page.length < (pageBytes * index) / links - 100) page += pick(this.#sentences, random);
      if (index % 10 === 0) page += `</p>\n<h2 id="part-${index / 10}">${pick(this.#phrases, random)}</h2>\n<p>`;
      else if (index % 2 === 0) page += '</p>\n<p>';
    }
    if (documentEvery && id % documentEvery === 2)
      page += `<a href="/files/paper-${id}.pdf">The paper</a> <a href="${pathOf(id >> 4)}#part-0">Its start</a> `;
    if (isLater && id % EDITED_EVERY === 7) page += `Since then: ${pick(this.#sentences, random)}`;
    if (this.#shape.hasMoved)
      page = `${withMovedPaths(page).replace('</title>', ' | New$&')} Share this with a friend.`;
    return `${page}</p></main>\n</body>\n</html>\n`;
  }
}
