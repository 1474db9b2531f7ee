import { unescape as percentDecode } from 'node:querystring';
import { lookup as mimeTypeOf } from 'mrmime';
import { MOST_REDIRECTS } from '../../model/visit.ts';
import { decodePlainText } from '../../read/decode-text.ts';
import { INDEX_NAMES, mountOf, sourcePath, targetWithin } from '../../url/mount.ts';
import { originOf, pathOf, queryOf } from '../../url/url-parts.ts';
import type { FolderFiles } from './folder-files.ts';
import type { Hosting, Place } from './hosting/hosting.ts';
import { routeMatcher } from './hosting/match-route.ts';
import { type Match, RedirectRules, rulesInRedirects } from './redirect-rules.ts';

export interface Reply {
  status: number;
  /** The body, by its real path within the folder. */
  file?: string;
  headers?: Record<string, string | undefined>;
  /** The rule that gave it. */
  rule?: Place;
}

/** Answers for the URLs under `url`. Throws a `CensusError` where the folder cannot be read. */
export interface FolderHost {
  readonly url: string;
  readonly files: FolderFiles;
  answer(url: string): Reply;
}

export const redirect = (location: string, status = 301): Reply => ({ status, headers: { location } });

/** The names on the way to a path within a folder. */
export function namesOf(target: string): string[] {
  const names = target.replace(/[?#].*/s, '').split('/');
  return names.filter(Boolean).map((name) => percentDecode(name));
}

/** The file that a static host gives for a path: `/a/` is `a/index.html`, and `/a` is `a` or `a.html`. */
export function fileAt(files: FolderFiles, target: string): string | null {
  const names = namesOf(target);
  const candidates = /^[^?#]*\/([?#]|$)/.test(target)
    ? INDEX_NAMES.map((index) => [...names, index])
    : [names, [...names.slice(0, -1), `${names.at(-1)}.html`]];
  return candidates.reduce<string | null>((file, candidate) => file ?? files.file(candidate), null);
}

/** The same, or the index page to which the host redirects. */
export function heldAt(files: FolderFiles, target: string): string | null {
  return fileAt(files, target) ?? fileAt(files, target.replace(/[?#]|$/, '/$&'));
}

function describeLoop(rules: Place[]): string {
  const file = rules[0]?.file;
  const lines = new Set(rules.flatMap((rule) => (rule.file === file ? rule.line : [])));
  const [first, ...others] = [...lines].sort((a, b) => a - b);
  const partners = others.length > 0 ? `, with line${others.length > 1 ? 's' : ''} ${others.join(', ')}` : '';
  return `${file}:${first} makes a redirect loop${partners}.`;
}

/** A built site, as a static host serves it. */
export class StaticHost implements FolderHost {
  private readonly rules: RedirectRules;
  private readonly matchRoute: ReturnType<typeof routeMatcher>;

  constructor(
    readonly url: string,
    readonly files: FolderFiles,
    private readonly hosting: Hosting = {},
  ) {
    const file = files.file(['_redirects']);
    const text = file === null ? '' : decodePlainText(files.read(file)).text;
    const written = [...rulesInRedirects(text, sourcePath(files, '_redirects')), ...(hosting.netlify ?? [])];
    this.rules = new RedirectRules(written, url);
    this.matchRoute = routeMatcher(hosting.vercel?.routes ?? []);
  }

  answer(url: string): Reply {
    const reply = this.answerOnce(url);
    // A loop that makes the URL longer each time would fill the report, so it is told as a loop of one.
    const { loop, urls } = reply.rule === undefined ? { loop: null, urls: [] } : this.follow(url);
    return loop && urls.length > MOST_REDIRECTS ? redirect(url) : reply;
  }

  /** Where a URL's redirects end within the folder, or the rules that never let them. */
  follow(start: string): { end: Reply; urls: string[]; loop: string | null } {
    const urls: string[] = [];
    const rules: (Place | undefined)[] = [];
    for (let url = start; ; ) {
      const end = this.answerOnce(url);
      const next = URL.parse(end.headers?.location?.replace(/#.*/s, '') ?? '')?.href;
      urls.push(url);
      rules.push(end.rule);
      if (next === undefined || !mountOf([this], next)) return { end, urls, loop: null };
      if (urls.includes(next) || urls.length > MOST_REDIRECTS) {
        const looping = rules.slice(Math.max(0, urls.indexOf(next))).filter((rule) => rule !== undefined);
        return { end, urls, loop: describeLoop(looping) };
      }
      url = next;
    }
  }

  /** Notes what is wrong with Netlify's rules, whether or not a link meets it. */
  checkRules(): void {
    const { notes } = this.files;
    for (const sample of this.rules.samples) {
      const { loop } = this.follow(this.url + sample.slice(1));
      if (loop) notes.add(loop);
    }
    for (const { file, line, problem } of this.rules.mistakes) notes.add(`${file}:${line} is ignored: ${problem}.`);
  }

  private answerOnce(url: string): Reply {
    const target = targetWithin(this.url, url);
    const own = this.url + target.slice(1);
    // Another scheme, the `www.` twin, or the base path without its slash.
    if (own !== url) return redirect(own);
    const file = this.fileFor(target);
    const isShadowed = (file ?? heldAt(this.files, target)) !== null;
    const match =
      this.rules.match(target, isShadowed) ?? this.matchRoute(target, isShadowed || this.isFunction(target));
    if (match) return { ...this.obey(match), rule: match };
    if (file !== null) return this.serve(file);
    if (this.isFunction(target)) return { status: 200 };
    const isFolder =
      !pathOf(url).endsWith('/') && !this.hosting.vercel?.dropsSlash && this.files.find(namesOf(target))?.isFolder;
    return isFolder ? redirect(`${originOf(url)}${pathOf(url)}/${queryOf(url)}`) : { status: 404 };
  }

  private fileFor(target: string): string | null {
    const { hasCleanUrls, dropsSlash } = this.hosting.vercel ?? {};
    const file = (dropsSlash ? heldAt : fileAt)(this.files, target);
    return file ?? (hasCleanUrls ? fileAt(this.files, target.replace(/\/?(\?.*)?$/s, '')) : null);
  }

  /** Only the deployed site could say what it answers. */
  private isFunction(target: string): boolean {
    return this.hosting.vercel?.hasFunctions === true && /^\/api([/?]|$)/.test(target);
  }

  private obey({ to, status }: Match): Reply {
    if (status >= 400) return { status };
    const target = URL.parse(to.startsWith('/') ? this.url + to.slice(1) : to)?.href;
    if (target === undefined) return redirect(to);
    const within = mountOf([this], target) && targetWithin(this.url, target);
    if (status >= 300) return redirect(target, status);
    // What a proxy would pass on is another site's answer.
    if (within === undefined) return redirect(target, 302);
    const file = heldAt(this.files, within) ?? this.fileFor(within);
    return file === null ? { status: this.isFunction(within) ? 200 : 404 } : this.serve(file);
  }

  private serve(file: string): Reply {
    return { status: 200, file, headers: { 'content-type': mimeTypeOf(file) } };
  }
}
