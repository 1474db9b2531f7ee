import { posix } from 'node:path';
import { isPlaceholder, urlOfFile } from '../url/mount.ts';
import { withoutHash } from '../url/route.ts';
import { targetOf } from '../url/url-parts.ts';
import { addressLike, HAS_HOST, partsOf, relativePath, rewritten } from './link-form.ts';
import { fileAbove, isRelative, LinkTargets, MARKUP_FILE, type Target } from './link-targets.ts';
import type { SourceFile } from './source-file.ts';
import type { Sources } from './sources.ts';
import type { SourceLink } from './syntax/source-link.ts';

export const WHY_LEFT = {
  code: 'It stands in code, a comment or front matter.',
  table: "A link of another length would break the table's columns.",
  ambiguous: 'It is not clear which page this file becomes, and so where the link leads.',
  form: 'A link of this form cannot lead there.',
  'home-page': 'It redirects to a home page, so its own page may be gone.',
  'not-found': 'No source file has this link. It is mended already, or something else writes it.',
} as const;

/** What is to become of one link: its new `text`, or else `why` it is left. */
export interface Mend {
  /** The report's URLs that ask for it. */
  reasons: string[];
  to: string;
  text?: string;
  why?: keyof typeof WHY_LEFT;
}

/** Sphinx copies each picture into this folder, from wherever it lies. */
const SPHINX_PICTURES = '_images';

const nameOf = (url: string): string => posix.basename(partsOf(url)[0]) + partsOf(url)[2];
const placeOf = (url: string): string => withoutHash(url).replace(/\?.*/, '');

/** Works out what should stand in the place of each link of a source file. */
export class LinkMender {
  private readonly targets: LinkTargets;
  /** The report's faulty URLs by their last names. */
  private readonly byName: Map<string, string>;

  constructor(private readonly sources: Sources) {
    this.targets = new LinkTargets(sources);
    this.byName = new Map([...sources.repairs.wanted.keys()].map((url) => [nameOf(url), url]));
  }

  /** `null` if the report has nothing against it. */
  mend(file: SourceFile, link: SourceLink): Mend | null {
    const value = file.linkValue(link);
    if (value === '' || (/\{[{%]|<[?%]/.test(value) && !link.repeatsBase)) return null;
    const targets = this.targets.of(file, link, value);
    if (targets.length === 0) return HAS_HOST.test(value) ? null : this.suspect(value);
    const mends = targets.flatMap((target) => this.mendAt(target, file, link, value) ?? []);
    const [mend] = mends;
    if (!mend) return null;
    const isClear = mends.every(({ text }) => text === mend.text);
    const isDoubtful = mend.reasons.some((url) => this.sources.repairs.doubtful.has(url));
    const fitsTable = link.obstacle === 'table' && mend.text?.length === link.end - link.start;
    const why =
      (fitsTable ? undefined : link.obstacle) ??
      mend.why ??
      (isDoubtful ? 'home-page' : isClear ? undefined : 'ambiguous');
    return why ? { ...mend, text: undefined, why } : mend;
  }

  /** A relative link in a file that is no known page. */
  private suspect(value: string): Mend | null {
    const url = this.byName.get(nameOf(value));
    if (url === undefined) return null;
    return { reasons: [url], to: this.sources.repairs.wanted.get(url) ?? '', why: 'ambiguous' };
  }

  private mendAt(target: Target, file: SourceFile, link: SourceLink, value: string): Mend | null {
    const { repairs } = this.sources;
    const repair = repairs.for(target.url) ?? (link.file === undefined ? null : repairs.forUnchecked(target.url));
    if (!repair) return null;
    const mend = { reasons: repair.reasons, to: repair.url };
    if (link.repeatsBase) return repair.url === target.base ? { ...mend, text: '' } : null;
    const isSamePage = placeOf(target.url) === placeOf(repair.url);
    const address = isSamePage ? undefined : this.addressFor(target, file, link, value, placeOf(repair.url));
    if (address === null) return { ...mend, why: 'form' };
    return { ...mend, text: rewritten(link, file, target.url, repair.url, address) };
  }

  private addressFor(target: Target, file: SourceFile, link: SourceLink, value: string, url: string): string | null {
    const mayNameFile = link.namesFile || (this.sources.followsFiles && link.syntax === 'markdown');
    const source = mayNameFile && isRelative(value) && this.sourceOf(url, file, value);
    const escaped = (path: string): string => targetOf(urlOfFile('https://host/', path));
    if (source) return relativePath(escaped(file.path).replace(/[^/]*$/, ''), escaped(source), value);
    if (target.isGenerated || (link.namesFile && isRelative(value))) return null;
    const address = addressLike(value, url, target);
    // A folder without an address has one that only the report knows.
    return address !== null && HAS_HOST.test(address) && isPlaceholder(url) ? null : address;
  }

  /** The file that a URL is made from: a page's Markdown, if the link names such a file, or the very picture. */
  private sourceOf(url: string, file: SourceFile, value: string): string | undefined {
    const { pages, paths, rows } = this.sources;
    const row = rows.get(url);
    if (!url.startsWith(pages.top)) return undefined;
    if (row?.kind === 'html') return MARKUP_FILE.test(partsOf(value)[0]) ? pages.fileOf(url) : undefined;
    const names = pages.namesIn(url);
    if (names.at(-2) !== SPHINX_PICTURES) return fileAbove(file.path, names.join('/'), paths);
    const namesakes = [...paths].filter((path) => posix.basename(path) === names.at(-1));
    return namesakes.length === 1 ? namesakes[0] : undefined;
  }
}
