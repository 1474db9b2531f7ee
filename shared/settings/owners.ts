import type { Finding } from '../model/finding.ts';
import type { Corrections } from '../url/scope.ts';
import { originOf } from '../url/url-parts.ts';
import type { Settings } from './settings.ts';
import type { CrawlSpec } from './spec.ts';
import { Subject } from './subject.ts';

export type OwnerOf = (place: Pick<Finding, 'page' | 'file' | 'template'>) => string | undefined;

/**
 * Tells whose a page is: the longest pattern that matches its URL or its file wins, and of equals the first. What is
 * in the template is fixed once for all pages, so it goes to the home page's owner.
 */
export function ownerFinder(
  { settings, mounts }: { settings: Pick<Settings, 'urls' | 'owners'> } & Pick<CrawlSpec, 'mounts'>,
  corrections?: Corrections,
): OwnerOf {
  const subject = new Subject({ mounts });
  const claims = Object.entries(settings.owners ?? {})
    .flatMap(([name, patterns]) => patterns.map((pattern) => ({ name, pattern })))
    .sort((a, b) => b.pattern.length - a.pattern.length)
    .map(({ name, pattern }) => ({ name, matches: subject.textMatcher(pattern, corrections) }));
  if (claims.length === 0) return () => undefined;

  function find(page: string, file?: string): string | undefined {
    // `/law` is the first page of `/law/`.
    const names = [page, page.replace(/^[^?#]*[^/?#](?=$|[?#])/, '$&/'), ...(file === undefined ? [] : [file])];
    return claims.find(({ matches }) => names.some(matches))?.name;
  }
  const ofTemplate = (page: string): string | undefined =>
    find(subject.folderOf(page)?.url ?? `${originOf(page)}/`) ?? find(settings.urls[0] ?? '');
  // Findings come page by page.
  let last: { page: string; file?: string; owner?: string; ofTemplate?: [string | undefined] } | undefined;
  return ({ page, file, template }) => {
    if (last?.page !== page || last.file !== file) last = { page, file, owner: find(page, file) };
    if (!template) return last.owner;
    last.ofTemplate ??= [ofTemplate(page)];
    return last.ofTemplate[0];
  };
}
