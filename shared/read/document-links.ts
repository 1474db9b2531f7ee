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

const isOnDisk = (base: string): boolean => !/^https?:\/\//i.test(base);

/** The links of a PDF or Word file, resolved as a viewer does. */
export class DocumentLinks {
  readonly list: Link[] = [];
  private readonly resolver: LinkResolver;
  /** A file can name one long target any number of times. */
  private characters = 0;

  /** `base` is where the file itself says that its relative links start. */
  constructor(
    private readonly url: string,
    private readonly base = '',
  ) {
    this.resolver = new LinkResolver(url, 'utf-8', isOnDisk(base) ? null : base.replace(/[^/]$/, '$&/'));
  }

  get isCutShort(): boolean {
    return this.resolver.isExhausted || this.characters > MOST_UNPACKED;
  }

  add(target: string, text: string, line = 1): void {
    this.characters += target.length + text.length;
    if (this.isCutShort) return;
    const written = target.trim();
    const isFile = (name: string): boolean => kindByName(name) !== null && !/^www\./i.test(name);
    if (BARE_ADDRESS.test(written) && !isFile(written)) return;
    // Unlike a browser in a page, a viewer takes `www.example.org/rules` for a host, and not for a folder.
    const host = BARE_HOST.exec(written)?.[0];
    const completed = host && !isFile(host) ? `http://${written}` : written;
    const link = this.resolver.resolve(completed, line, linkText(text));
    if (!link || link.url === this.url) return;
    this.list.push(this.leadsToDisk(completed) ? { ...link, url: written, fragment: '', malformed: true } : link);
  }

  /** Word saves a link to its author's own disk as a relative path, which may climb higher than any link on the site. */
  private leadsToDisk(written: string): boolean {
    if (this.base !== '') return isOnDisk(this.base) && !URL.canParse(written);
    const levelsUp = (LEVELS_UP.exec(written)?.[0].length ?? 0) / '../'.length;
    return levelsUp > pathOf(this.url).split('/').length - 2 || PERSONAL_FOLDER.test(written);
  }
}
