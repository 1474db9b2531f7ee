import { lookup as mimeTypeOf } from 'mrmime';
import { kindByType, MARKDOWN_TYPE } from '../../model/kind.ts';
import { REPOSITORY_HEADER } from '../../read/markdown/dialect.ts';
import { targetWithin, urlOfFile } from '../../url/mount.ts';
import { pathOf } from '../../url/url-parts.ts';
import type { FolderFiles } from './folder-files.ts';
import { type FolderHost, namesOf, type Reply, redirect } from './static-host.ts';

export const MARKDOWN_FILE = /\.(mdx?|markdown)$/i;
const README = /^readme\.(mdx?|markdown)$/i;

/** The README that GitHub shows under a folder's listing. For the top it looks in `.github` first, and `docs` last. */
export function readmeOf(files: FolderFiles, names: string[], isTop: boolean): string | undefined {
  for (const folder of isTop ? [['.github'], [], ['docs']] : [names]) {
    const found = files.find(folder);
    const isReadme = (name: string): boolean => README.test(name) && files.file([...folder, name]) !== null;
    const name = found?.isFolder && files.names(found.path).find(isReadme);
    if (name) return [...folder, name].join('/');
  }
  return undefined;
}

/** A repository, as GitHub shows it: Markdown as pages, and HTML and CSS as source. `top` is the URL of its top. */
export class RepositoryHost implements FolderHost {
  constructor(
    readonly url: string,
    readonly files: FolderFiles,
    private readonly top: string,
  ) {}

  answer(url: string): Reply {
    const target = targetWithin(this.url, url);
    const own = this.url + target.slice(1);
    if (own !== url) return redirect(own);
    const names = namesOf(target);
    const found = this.files.find(names);
    if (!found) return { status: 404 };
    if (found.isFolder) {
      const readme = readmeOf(this.files, names, names.length === 0 && this.url === this.top);
      return readme ? redirect(urlOfFile(this.url, readme), 302) : { status: 200 };
    }
    // A page's relative links start from where it really is.
    const isPage = MARKDOWN_FILE.test(found.path);
    if (isPage && (found.path !== names.join('/') || pathOf(url).endsWith('/')))
      return redirect(urlOfFile(this.url, found.path), 302);
    if (isPage) {
      return {
        status: 200,
        file: found.path,
        headers: { 'content-type': MARKDOWN_TYPE, [REPOSITORY_HEADER]: this.top },
      };
    }
    const type = mimeTypeOf(found.path) ?? 'text/plain';
    const isSource = ['html', 'css', 'data'].includes(kindByType(type) ?? '') || found.path.endsWith('.ts');
    return { status: 200, file: found.path, headers: { 'content-type': isSource ? 'text/plain' : type } };
  }
}
