const naming =
  (pattern: RegExp) =>
  (heading = ''): boolean =>
    pattern.test(heading.replace(/(\p{Ll})(\p{Lu})|_/gu, '$1 $2').trim());

export const namesUrls = naming(/^(top )?(urls?|uris?|address(es)?|links?|pages?)$/i);
export const namesSources = naming(/\b(old|source|from|original)\b/i);
export const namesTargets = naming(/\b(new|target|expected|destination|should)\b|^(redirects? )?to$/i);

/** Crawlers export these beside a URL. They are URLs too, but not where it should end. */
export const namesOtherUrls = naming(/canonical|referr?er|parent|found on|linked from|image|sitemap|hreflang/i);

/** How the headers of a report's CSV files start, in any release. Their other URLs say what was found, not what should be. */
export const isReportHeader = (cells: string[]): boolean =>
  /^(type,url,page|rule,url,detail|url,internal,outcome|url,status,hops|url,format,bytes),/.test(cells.join());
