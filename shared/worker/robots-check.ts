import { type RobotsFacts, unanswered } from '../model/visit.ts';
import type { Settings } from '../settings/settings.ts';
import type { Subject } from '../settings/subject.ts';
import { withoutHash } from '../url/route.ts';
import type { RobotsCache } from './robots-cache.ts';
import type { Hop, Visited } from './url-visitor.ts';

/** Gives what stands for the visit if robots.txt holds it back. For a start URL it tells `answer` what the file said. */
export type RobotsCheck = (
  hop: Pick<Hop, 'url' | 'role' | 'isSite'>,
  answer?: { robots?: RobotsFacts },
) => Promise<Visited | null>;

export function forbidden(url: URL): Visited {
  return { visit: unanswered(url.href, 'robots'), setCookies: [] };
}

export function robotsCheck({ ignoreRobots, sitemap }: Settings, subject: Subject, cache: RobotsCache): RobotsCheck {
  return async ({ url, role, isSite }, answer) => {
    if (subject.folderOf(url.href)) return null;
    if (!isSite || (ignoreRobots && !(sitemap && role === 'start'))) return null;
    const entry = await cache.entryFor(url.origin);
    if ('fault' in entry) return { visit: unanswered(url.href, entry.fault), setCookies: [] };

    const { robots, trouble } = entry;
    const crawlDelay = ignoreRobots ? null : robots.crawlDelay;
    if (answer && role === 'start')
      answer.robots = { sitemaps: robots.sitemaps, crawlDelay, trouble, isCutShort: robots.isCutShort };
    const isNamedSitemap = role === 'sitemap' && robots.sitemaps.length > 0;
    if (ignoreRobots || isNamedSitemap || (trouble === null && robots.allows(withoutHash(url.href)))) return null;
    return forbidden(url);
  };
}
