import { allUrlRows } from '../../format/read-rows.ts';
import type { UrlRow } from '../../format/row-format.ts';
import { CensusError } from '../../model/census-error.ts';
import { isDistinctPage } from '../../report/counting/totals.ts';
import { counted, STOPS } from '../../report/wording.ts';
import { xml } from '../../report/writers/xml-text.ts';
import { moveFile } from '../../storage/held-file.ts';
import { isPlaceholder } from '../../url/mount.ts';
import { PLACEHOLDERS } from '../../url/redactor.ts';
import { originOf } from '../../url/url-parts.ts';
import type { ExportJob } from './formats.ts';

/** The limits of the sitemaps protocol. Its 50 MB are 52,428,800 bytes, which leaves room for the frame. */
const MOST = { urls: 50_000, bytes: 50_000_000, urlLength: 2047 };

const LEFT_OUT: [why: string, applies: (row: UrlRow) => unknown][] = [
  ["like the site's page for missing URLs", ({ suspected }) => suspected],
  ['with a secret in the URL', ({ url }) => url.match(PLACEHOLDERS)],
  ['with a URL of 2,048 characters or more', ({ url }) => url.length > MOST.urlLength],
];

function framed(root: string, entries: string[]): string[] {
  const start = `<?xml version="1.0" encoding="UTF-8"?>\n<${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n`;
  return [start, entries.join(''), `</${root}>\n`];
}

/** Browsers leave some signs in a URL that RFC 3986 does not allow there. */
const loc = (url: string): string =>
  `<loc>${xml(url.replace(/(?<=\/\/[^/]*\/.*)[[\]]|[\\^`{|}]|%(?![\da-f]{2})/gi, encodeURIComponent))}</loc>`;

const entryOf = ({ url, editedAt }: UrlRow): string =>
  `<url>${loc(url)}${editedAt ? `<lastmod>${xml(editedAt.replace(/\.\d+Z$/, 'Z'))}</lastmod>` : ''}</url>\n`;

async function* listedPages({ folder, note }: ExportJob): AsyncGenerator<UrlRow[]> {
  const counts = new Map<string, number>();
  function isListed(row: UrlRow): boolean {
    const [why] = LEFT_OUT.find(([, applies]) => applies(row)) ?? [];
    if (why) counts.set(why, (counts.get(why) ?? 0) + 1);
    return !why;
  }
  for await (const rows of allUrlRows(folder)) yield rows.filter(isDistinctPage).filter(isListed);
  for (const [why, count] of counts) note(`Left out: ${counted(count, 'page')} ${why}.`);
}

function noteDoubts({ report: { stoppedBy, distinct, counts }, note }: ExportJob, origins: string[]): void {
  if (stoppedBy) note(`${STOPS[stoppedBy]} The sitemap has only the pages that it reached.`);
  else if (counts.unsure > 0) note('The sitemap has no URL that is unsure, and the report has some.');
  if (!distinct) note('This report does not tell copies and noindex pages from others, so they are listed too.');
  if (origins.some(isPlaceholder)) note("The folder's address is not known. Crawl it with --base-url for real URLs.");
  if (origins.length > 1)
    note(`The pages are on ${origins.length} origins. Name the sitemap in the robots.txt of each.`);
}

/** The distinct pages. If one sitemap can't hold them, the file is an index of parts that stand beside it. */
export async function writeSitemap(job: ExportJob): Promise<void> {
  const { name, save, draft, note } = job;
  const [parts, origins] = [[] as string[], new Set<string>()];
  let [entries, bytes] = [[] as string[], 0];
  async function endPart(): Promise<void> {
    const part = name.replace(/\.xml$/i, `-${parts.length + 1}$&`);
    await save(part, framed('urlset', entries));
    parts.push(part);
    [entries, bytes] = [[], 0];
  }
  for await (const rows of listedPages(job)) {
    for (const row of rows) {
      const entry = entryOf(row);
      if (entries.length === MOST.urls || bytes + entry.length > MOST.bytes) await endPart();
      entries.push(entry);
      bytes += entry.length;
      origins.add(originOf(row.url));
    }
  }
  if (entries.length === 0)
    throw new CensusError('A sitemap needs a page, and this report has none that answers and may be indexed.');
  await endPart();
  noteDoubts(job, [...origins]);
  if (parts.length === 1) return moveFile(draft(parts[0] as string), draft(name));
  const top = job.report.folders?.[0]?.url ?? `${[...origins][0]}/`;
  const named = parts.map((part) => `<sitemap>${loc(top + encodeURIComponent(part))}</sitemap>\n`);
  await save(name, framed('sitemapindex', named));
  note(`One sitemap holds 50,000 URLs or 50 MB, so ${name} is an index of ${parts.length}. Put them all at ${top}`);
}
