import type { CrawlState } from '../../plan/crawl-state.ts';
import { counted, grouped } from '../../report/wording.ts';
import { isPlaceholder } from '../../url/mount.ts';
import type { LocalMount } from './start-points.ts';

const MOST_NAMED = 5;

function someOf(names: string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${grouped(names.length - MOST_NAMED)} more` : '';
  return names.slice(0, MOST_NAMED).join(', ') + more;
}

/** The rest of the repository is outside the folder, so it is not read, and has no address to ask at. */
function notesOnRest({ urls }: CrawlState, { url, top, path }: LocalMount): string[] {
  if (url === top || !isPlaceholder(top)) return [];
  const paths: string[] = [];
  for (let number = 0; number < urls.size; number++) {
    const isOutside = urls.reason(number) === 'external' && urls.url(number).startsWith(top);
    if (isOutside) paths.push(urls.url(number).slice(top.length - 1));
  }
  if (paths.length === 0) return [];
  return [`Links that leave ${path} were not checked: ${someOf(paths)}. Give the repository's top to check them.`];
}

/** Says which of a repository's relative links have no verdict. */
export function notesOnUnchecked(crawl: CrawlState, mounts: LocalMount[]): string[] {
  const { uncheckedLinks: places } = crawl;
  const links = counted(places.length, 'link was', 'links were');
  const note = `${links} not checked, for leading out of the repository, naming a route in MDX, or standing in a template for issues or pull requests: ${someOf([...new Set(places)])}.`;
  return [...(places.length > 0 ? [note] : []), ...mounts.flatMap((mount) => notesOnRest(crawl, mount))];
}
