import { pathOf } from '../../url/url-parts.ts';

/** `gfm` is what GitHub shows in a repository, and `wiki` what it shows in a repository's wiki. */
export type Dialect = 'gfm' | 'mdx' | 'wiki';

/** On a page of a GitHub wiki. */
export const WIKI_HEADER = 'x-wiki';

export function dialectOf(url: string, headers: object): Dialect {
  if (WIKI_HEADER in headers) return 'wiki';
  return /\.mdx$/i.test(pathOf(url)) ? 'mdx' : 'gfm';
}

/** On a Markdown page: the URL of its repository's top, from which a link that starts with `/` leads. */
export const REPOSITORY_HEADER = 'x-repository';
