import { basename } from 'node:path';
import { WIKI_HEADER } from '../../read/markdown/dialect.ts';
import { targetWithin, urlOfFile } from '../../url/mount.ts';
import { RepositoryHost } from './repository-host.ts';
import { namesOf, type Reply, redirect } from './static-host.ts';

/** Every markup that GitHub shows as a wiki's page. Only Markdown is read. */
const PAGE_FILE = /\.(md|markdown|mdown|mkdn?|asciidoc|adoc|creole|mediawiki|wiki|org|pod|rdoc|re?st|textile)$/i;
const GITHUB_PAGE = /^_(new|pages|history|edit|compare)$/;

/** GitHub writes a title's spaces as hyphens, and its hyphens as U+2010. */
const keyOf = (title: string): string =>
  title
    .normalize()
    .toLowerCase()
    .replace(/[ \u2010]/g, '-');

/** `git clone` names the folder so. */
export const isWiki = (repository: string): boolean => /\.wiki(\.git)?$/.test(basename(repository));

/** A clone of a GitHub wiki. A page is found by its title, in any letter case, and in whichever folder it lies. */
export class WikiHost extends RepositoryHost {
  private pages: Map<string, string> | undefined;

  pageNamed(title: string): string | undefined {
    const titled = (file: string): [string, string] => [keyOf(basename(file).replace(PAGE_FILE, '')), file];
    this.pages ??= new Map(this.files.search(PAGE_FILE).reverse().map(titled));
    return this.pages.get(keyOf(title));
  }

  override answer(url: string): Reply {
    const names = namesOf(targetWithin(this.url, url));
    if (names.some((name) => GITHUB_PAGE.test(name))) return { status: 200 };
    const page = this.files.file(names) === null && this.pageNamed(names.at(-1) ?? 'Home');
    if (page) return redirect(urlOfFile(this.url, page), 302);
    // A wiki shows no folders.
    if (names.length > 0 && this.files.find(names)?.isFolder) return { status: 404 };
    const reply = super.answer(url);
    return { ...reply, headers: { ...reply.headers, [WIKI_HEADER]: 'true' } };
  }
}
