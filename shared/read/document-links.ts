import { MOST_UNPACKED } from '../model/document.ts';
import { kindByName } from '../model/kind.ts';
import type { Link } from '../model/link.ts';
import { excerpt } from './excerpt.ts';
import { LinkResolver } from './link-resolver.ts';

const TEXT_LENGTH = 200;
const BARE_ADDRESS = /^[^/:@]+@[^/:@]+$/;
const BARE_HOST = /^[\w-]+(?:\.[\w-]+)+\.[a-z]{2,}(?=$|[/?#]|:\d)/i;
/** Word saves a link to its author's own disk as a relative path, which only such a folder gives away. */
const PERSONAL_FOLDER =
  /^(?:\/|(?:\.\.[/\\])+)(?:Users|Volumes|AppData|Desktop|OneDrive|Dropbox|(?:Local|Documents(?: |%20)and)(?: |%20)Settings|My(?: |%20)Documents)[/\\]/;

/** The links of a PDF or Word file, resolved as a viewer does. */
export class DocumentLinks {
  readonly list: Link[] = [];
  private readonly resolver: LinkResolver;
  /** A file can name one long target any number of times. */
  private characters = 0;

  constructor(private readonly url: string) {
    this.resolver = new LinkResolver(url);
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
    const link = this.resolver.resolve(completed, line, excerpt(text, TEXT_LENGTH));
    if (!link || link.url === this.url) return;
    this.list.push(PERSONAL_FOLDER.test(written) ? { ...link, url: written, fragment: '', malformed: true } : link);
  }
}
