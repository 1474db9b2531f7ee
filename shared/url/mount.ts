import { hostOf, originOf, pathOf, targetOf, withoutWww } from './url-parts.ts';

/** A folder on this machine, at the address where it will stand. */
export interface Mount {
  /** It ends in a slash. */
  url: string;
  /** The folder, as reached from the working directory, with `/` between names. */
  path: string;
  /** Where the address comes from, such as `--base-url`; `null` if nothing names one. */
  source: string | null;
  sitemaps: string[];
  /** Every page file, by its path within the folder. */
  pages: string[];
  /** It is a repository, and answers as GitHub does. */
  isMarkdown: boolean;
  /** The user named `pages`. Any other page is read for its anchors alone. */
  isSelection: boolean;
}

export const INDEX_NAMES = ['index.html', 'index.htm'];

/** The origin of a folder whose address is unknown. It is the same wherever the folder lies. */
export function placeholderOrigin(position: number): string {
  return position === 0 ? 'http://site.localhost' : `http://site-${position + 1}.localhost`;
}

export const isPlaceholder = (url: string): boolean => /^site(-\d+)?\.localhost$/.test(hostOf(url));

export const isSameSite = (a: string, b: string): boolean => withoutWww(hostOf(a)) === withoutWww(hostOf(b));

/** Whether a URL lies at or under an address, with either scheme, and with or without `www.`. */
export function isUnder(base: string, url: string): boolean {
  return isSameSite(base, url) && `${pathOf(url)}/`.startsWith(pathOf(base));
}

/** The folder that answers for a URL. Hosts make what is under `/.netlify/` and `/_vercel/` on request, so no folder holds it. */
export function mountOf<M extends { url: string }>(mounts: M[] = [], url: string): M | undefined {
  let found: M | undefined;
  for (const mount of mounts) {
    const isDeeper = !found || pathOf(mount.url).length > pathOf(found.url).length;
    if (isDeeper && isUnder(mount.url, url) && !/^\/(\.netlify|_vercel)\//.test(pathOf(url))) found = mount;
  }
  return found;
}

/** The path and query of a URL under `base`, from the folder's top. */
export function targetWithin(base: string, url: string): string {
  return `/${targetOf(url)
    .slice(base.length - originOf(base).length - 1)
    .replace(/^\//, '')}`;
}

/** The URL of a path within a folder, escaped as a browser escapes a link to it. */
export function urlOfFile(base: string, path: string): string {
  return new URL(base + path.replace(/[%?#\\\p{Cc} ]/gu, encodeURIComponent)).href;
}

/** The paths by which a page file can be asked for, the usual one first. */
export function spellingsOf(file: string): string[] {
  const name = file.slice(file.lastIndexOf('/') + 1);
  if (name === 'index.html') return [file.slice(0, -name.length), file];
  return name.endsWith('.html') ? [file, file.slice(0, -'.html'.length)] : [file];
}

/** A file within a folder, as reached from the working directory. */
export function sourcePath({ path }: Pick<Mount, 'path'>, file: string): string {
  return path === '.' ? file : `${path}/${file}`;
}
