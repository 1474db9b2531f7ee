import type { RobotsFacts } from '../../model/visit.ts';
import { decodePlainText } from '../decode-text.ts';
import { LinkResolver } from '../link-resolver.ts';
import { compilePathRules, type PathRule } from './path-rules.ts';

/** RFC 9309, 2.5. */
export const ROBOTS_BYTES = 500 * 1024;

export interface Robots extends Omit<RobotsFacts, 'trouble'> {
  /** For an absolute URL on the file's origin. */
  allows(url: string): boolean;
}

/** All the groups that name one agent, combined. */
interface Group {
  isNamed: boolean;
  rules: PathRule[];
  crawlDelay: number | null;
}

/** A missing colon is forgiven where the line has just two words. */
const RECORD = /^[ \t]*(user[- ]?agent|[a-z-]+)(?:[ \t]*:|[ \t]+(?=\S+\s*$))(.*)/is;
const ORIGIN = /^[^/]*\/\/[^/?#]*/;

/** Reads a robots.txt for the crawler that sends `userAgent`. */
export function readRobots(body: Uint8Array, origin: string, userAgent: string): Robots {
  const token = productToken(userAgent);
  const own: Group = { isNamed: false, rules: [], crawlDelay: null };
  const anyAgent: Group = { isNamed: false, rules: [], crawlDelay: null };
  const resolver = new LinkResolver(new URL('/robots.txt', origin).href);
  const sitemaps = new Set<string>();
  const addressed = new Set<Group>();
  let isListingAgents = false;

  for (const line of linesOf(body)) {
    const [, name = '', rest = ''] = RECORD.exec(line.split('#', 1)[0] ?? '') ?? [];
    const key = name.toLowerCase().replace(/[- ]/g, '');
    const value = rest.trim();
    if (key === 'useragent') {
      if (!isListingAgents) addressed.clear();
      isListingAgents = true;
      const group = /^\*(\s|$)/.test(value) ? anyAgent : token !== '' && leadingToken(value) === token ? own : null;
      if (group === null) continue;
      group.isNamed = true;
      addressed.add(group);
    } else if (key === 'allow' || key === 'disallow') {
      isListingAgents = false;
      if (value !== '') for (const group of addressed) group.rules.push({ isAllow: key === 'allow', pattern: value });
    } else if (key === 'crawldelay') {
      isListingAgents = false;
      for (const group of addressed) group.crawlDelay ??= secondsIn(value);
    } else if (key === 'sitemap' && value !== '') {
      const link = resolver.resolve(value, 1, '');
      if (link !== null && !link.malformed) sitemaps.add(link.url);
    }
  }

  const { rules, crawlDelay } = own.isNamed ? own : anyAgent;
  const allowsPath = compilePathRules(rules);
  const allows = (url: string): boolean => {
    if (rules.length === 0) return true;
    const path = url.replace(ORIGIN, '').split('#', 1)[0] ?? '';
    return path === '/robots.txt' || allowsPath(path.startsWith('/') ? path : `/${path}`);
  };
  return { allows, crawlDelay, sitemaps: [...sitemaps], isCutShort: body.length >= ROBOTS_BYTES };
}

function linesOf(body: Uint8Array): string[] {
  // Half a rule could forbid more than the whole one, so a line that the limit cuts is left out.
  const head = body.subarray(0, ROBOTS_BYTES);
  const end = body.length < ROBOTS_BYTES ? head.length : head.findLastIndex((byte) => byte === 10 || byte === 13) + 1;
  // A damaged byte order mark is left in the text.
  return decodePlainText(head.subarray(0, end))
    .text.replace(/^[\u0080-\uffff]{1,3}/, '')
    .split('\n');
}

/** `examplebot`, from `ExampleBot/1.0` and from `Mozilla/5.0 (compatible; ExampleBot/1.0)`. */
function productToken(userAgent: string): string {
  return leadingToken(/\bcompatible;\s*(.*)/i.exec(userAgent)?.[1] ?? userAgent.trim());
}

function leadingToken(text: string): string {
  return /^[\w-]*/.exec(text)?.[0].toLowerCase() ?? '';
}

function secondsIn(value: string): number | null {
  const seconds = Number.parseFloat(value.replace(',', '.'));
  return Number.isFinite(seconds) && seconds >= 0 ? seconds : null;
}
