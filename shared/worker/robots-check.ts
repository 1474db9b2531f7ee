import type { RobotsFacts } from '../model/visit.ts';
import { withoutHash } from '../url/route.ts';
import type { WorkerTools } from './task-runner.ts';
import { type Hop, unvisited, type Visited } from './url-visitor.ts';

/** Gives what stands for the visit if robots.txt holds it back. For a start URL it tells `answer` what the file said. */
export async function heldByRobots(
  tools: WorkerTools,
  { url, role, isSite }: Pick<Hop, 'url' | 'role' | 'isSite'>,
  answer?: { robots?: RobotsFacts },
): Promise<Visited | null> {
  const { ignoreRobots, sitemap } = tools.spec.settings;
  if (tools.known.subject.folderOf(url.href)) return null;
  // Another site's link is only checked, but its file is copied.
  if ((!isSite && role !== 'file') || (ignoreRobots && !(sitemap && role === 'start'))) return null;
  const entry = await tools.robots.entryFor(url.origin, isSite);
  if ('fault' in entry) return unvisited(url.href, entry.fault);

  const { robots, trouble } = entry;
  const crawlDelay = ignoreRobots ? null : robots.crawlDelay;
  if (answer && role === 'start')
    answer.robots = { sitemaps: robots.sitemaps, crawlDelay, trouble, isCutShort: robots.isCutShort };
  const isNamedSitemap = role === 'sitemap' && robots.sitemaps.length > 0;
  if (ignoreRobots || isNamedSitemap || (trouble === null && robots.allows(withoutHash(url.href)))) return null;
  return unvisited(url.href, 'robots');
}
