import { unescape as percentDecode } from 'node:querystring';
import { lookup as mimeTypeOf } from 'mrmime';
import { MOST_REDIRECTS } from '../../model/visit.ts';
import { decodePlainText } from '../../read/decode-text.ts';
import { INDEX_NAMES, mountOf, sourcePath, targetWithin } from '../../url/mount.ts';
import { originOf, pathOf, queryOf } from '../../url/url-parts.ts';
import type { FolderFiles } from './folder-files.ts';
import { type Match, RedirectRules } from './redirect-rules.ts';

export interface Reply {
  status: number;
  /** The body, by its real path within the folder. */
  file?: string;
  headers?: Record<string, string | undefined>;
  /** The line of `_redirects` that gave it. */
  line?: number;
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

/** A built site, as a static host serves it. */
export class StaticHost implements FolderHost {
  private readonly rules: RedirectRules;

  constructor(
    readonly url: string,
    readonly files: FolderFiles,
  ) {
    const file = files.file(['_redirects']);
    this.rules = new RedirectRules(file === null ? '' : decodePlainText(files.read(file)).text, url);
  }

  answer(url: string): Reply {
    const reply = this.answerOnce(url);
    // A loop that makes the URL longer each time would fill the report, so it is told as a loop of one.
    const { loop, urls } = reply.line === undefined ? { loop: null, urls: [] } : this.follow(url);
    return loop && urls.length > MOST_REDIRECTS ? redirect(url) : reply;
  }

  /** Where a URL's redirects end within the folder, or the lines of `_redirects` that never let them. */
  follow(start: string): { end: Reply; urls: string[]; loop: string | null } {
    const urls: string[] = [];
    const lines: (number | undefined)[] = [];
    for (let url = start; ; ) {
      const end = this.answerOnce(url);
      const next = URL.parse(end.headers?.location?.replace(/#.*/s, '') ?? '')?.href;
      urls.push(url);
      lines.push(end.line);
      if (next === undefined || !mountOf([this], next)) return { end, urls, loop: null };
      if (urls.includes(next) || urls.length > MOST_REDIRECTS) {
        const looping = new Set(lines.slice(Math.max(0, urls.indexOf(next))).filter((line) => line !== undefined));
        const [first = 1, ...others] = [...looping].sort((a, b) => a - b);
        const partners = others.length > 0 ? `, with line${others.length > 1 ? 's' : ''} ${others.join(', ')}` : '';
        return { end, urls, loop: `${this.place(first)} makes a redirect loop${partners}.` };
      }
      url = next;
    }
  }

  /** Notes what is wrong with `_redirects`, whether or not a link meets it. */
  checkRules(): void {
    const { notes } = this.files;
    for (const sample of this.rules.samples) {
      const { loop } = this.follow(this.url + sample.slice(1));
      if (loop) notes.add(loop);
    }
    for (const { line, problem } of this.rules.mistakes) notes.add(`${this.place(line)} is ignored: ${problem}.`);
  }

  private place(line: number): string {
    return `${sourcePath(this.files, '_redirects')}:${line}`;
  }

  private answerOnce(url: string): Reply {
    const target = targetWithin(this.url, url);
    const own = this.url + target.slice(1);
    // Another scheme, the `www.` twin, or the base path without its slash.
    if (own !== url) return redirect(own);
    const match = this.rules.match(target, heldAt(this.files, target) !== null);
    if (match) return { ...this.obey(match), line: match.line };
    const file = fileAt(this.files, target);
    if (file !== null) return this.serve(file);
    const isFolder = !pathOf(url).endsWith('/') && this.files.find(namesOf(target))?.isFolder;
    return isFolder ? redirect(`${originOf(url)}${pathOf(url)}/${queryOf(url)}`) : { status: 404 };
  }

  private obey({ to, status }: Match): Reply {
    if (status >= 400) return { status };
    const target = URL.parse(to.startsWith('/') ? this.url + to.slice(1) : to)?.href;
    if (target === undefined) return redirect(to);
    const within = mountOf([this], target) && targetWithin(this.url, target);
    if (status >= 300) return redirect(target, status);
    // What a proxy would pass on is another site's answer.
    if (within === undefined) return redirect(target, 302);
    const file = heldAt(this.files, within);
    return file === null ? { status: 404 } : this.serve(file);
  }

  private serve(file: string): Reply {
    return { status: 200, file, headers: { 'content-type': mimeTypeOf(file) } };
  }
}
