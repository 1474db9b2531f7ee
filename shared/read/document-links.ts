import { MOST_UNPACKED } from '../model/document.ts';
import { kindByName } from '../model/kind.ts';
import type { Link } from '../model/link.ts';
import { pathOf } from '../url/url-parts.ts';
import { linkText } from './html/written-link.ts';
import { LinkResolver } from './link-resolver.ts';

const BARE_ADDRESS = /^[^/:@]+@[^/:@]+$/;
const BARE_HOST = /^[\w-]+(?:\.[\w-]+)+\.[a-z]{2,}(?=$|[/?#]|:\d)/i;
const LEVELS_UP = /^(?:\.\.[/\\])+/;
const PERSONAL_FOLDER =
  /^(?:\/|(?:\.\.[/\\])+)(?:Users|Volumes|AppData|Desktop|OneDrive|Dropbox|(?:Local|Documents(?: |%20)and)(?: |%20)Settings|My(?: |%20)Documents)[/\\]/;

const isOnWeb = (base: string): boolean => /^https?:\/\//i.test(base);

const isFile = (name: string): boolean => kindByName(name) !== null && !/^www\./i.test(name);

/** Unlike a browser in a page, a viewer takes `www.example.org/rules` for a host and `ann@example.org` for an address. */
function withScheme(written: string): string {
  if (BARE_ADDRESS.test(written) && !isFile(written)) return `mailto:${written}`;
  const host = BARE_HOST.exec(written)?.[0];
  return host && !isFile(host) ? `http://${written}` : written;
}

/** The links of a PDF or office file, resolved as a viewer does. */
export class DocumentLinks {
  readonly list: Link[] = [];
  /** Those that are not for the web, such as `tel:` and `mailto:`, as written. */
  readonly others: string[] = [];
  private readonly resolver: LinkResolver;
  /** A file can name one long target any number of times. */
  private characters = 0;

  /** `base` is where the file itself says that its relative links start. */
  constructor(
    private readonly url: string,
    private readonly base = '',
  ) {
    this.resolver = new LinkResolver(url, 'utf-8', isOnWeb(base) ? base.replace(/[^/]$/, '$&/') : null);
  }

  get isCutShort(): boolean {
    return this.resolver.isExhausted || this.characters > MOST_UNPACKED;
  }

  add(target: string, text: string, line = 1): void {
    this.characters += target.length + text.length;
    if (this.isCutShort) return;
    const written = target.trim();
    if (written.startsWith('#')) return;
    const completed = withScheme(written);
    const link = this.resolver.resolve(completed, line, linkText(text));
    if (this.isCutShort || link?.url === this.url) return;
    if (!link) this.others.push(written);
    else this.list.push(this.leadsToDisk(completed) ? { ...link, url: written, fragment: '', malformed: true } : link);
  }

  /** Office programs save a link to their author's own disk as a relative path, and pass it on to a PDF. */
  private leadsToDisk(written: string): boolean {
    if (URL.canParse(written)) return false;
    if (this.base !== '') return !isOnWeb(this.base);
    const levelsUp = (LEVELS_UP.exec(written)?.[0].length ?? 0) / '../'.length;
    return levelsUp > pathOf(this.url).split('/').length - 2 || PERSONAL_FOLDER.test(written);
  }
}
