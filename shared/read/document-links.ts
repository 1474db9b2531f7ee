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

/** The links of a PDF or office file, resolved as a viewer does. */
export class DocumentLinks {
  readonly list: Link[] = [];
  private readonly resolver: LinkResolver;
  /** A file can name one long target any number of times. */
  private characters = 0;

  /**
   * `base` is where relative links start for a visitor. A browser shows a PDF at its URL. An office file is opened from
   * the visitor's own disk, so it has none unless it names one.
   */
  constructor(
    private readonly url: string,
    private readonly base = url,
  ) {
    const named = base !== url && isOnWeb(base) ? base.replace(/[^/]$/, '$&/') : null;
    this.resolver = new LinkResolver(url, 'utf-8', named);
  }

  get isCutShort(): boolean {
    return this.resolver.isExhausted || this.characters > MOST_UNPACKED;
  }

  add(target: string, text: string, line = 1): void {
    this.characters += target.length + text.length;
    if (this.isCutShort) return;
    const written = target.trim();
    const isFile = (name: string): boolean => kindByName(name) !== null && !/^www\./i.test(name);
    if (written.startsWith('#') || (BARE_ADDRESS.test(written) && !isFile(written))) return;
    // Unlike a browser in a page, a viewer takes `www.example.org/rules` for a host, and not for a folder.
    const host = BARE_HOST.exec(written)?.[0];
    const completed = host && !isFile(host) ? `http://${written}` : written;
    const link = this.resolver.resolve(completed, line, linkText(text));
    if (!link || link.url === this.url) return;
    this.list.push(this.leadsToDisk(completed) ? { ...link, url: written, fragment: '', malformed: true } : link);
  }

  /** Office programs save a link to their author's own disk as a relative path, and pass it on to a PDF. */
  private leadsToDisk(written: string): boolean {
    if (URL.canParse(written)) return false;
    if (PERSONAL_FOLDER.test(written)) return true;
    // Any other path from the top can only have been written for the site.
    if (!isOnWeb(this.base)) return this.base !== '' || !written.startsWith('/');
    const levelsUp = (LEVELS_UP.exec(written)?.[0].length ?? 0) / '../'.length;
    return this.base === this.url && levelsUp > pathOf(this.url).split('/').length - 2;
  }
}
