import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { BODY_BYTES } from '../../model/answer.ts';
import { CensusError } from '../../model/census-error.ts';
import { sourcePath } from '../../url/mount.ts';
import { REPORTS } from '../report-places.ts';

/** A file or folder, by its real path from the top, with `/` between names. */
interface Found {
  path: string;
  isFolder: boolean;
}

type EntryType = 'file' | 'folder' | 'link' | null;
type Listing = Map<string, EntryType>;

const TOP: Found = { path: '', isFolder: true };
const isHidden = (name: string): boolean => name.startsWith('.') || name === 'node_modules' || name === REPORTS;
const child = (folder: string, name: string): string => (folder === '' ? name : `${folder}/${name}`);

/** Pipes, sockets and devices are never opened. */
function typeOf(entry: Pick<Dirent, 'isFile' | 'isDirectory' | 'isSymbolicLink'>): EntryType {
  if (entry.isSymbolicLink()) return 'link';
  return entry.isDirectory() ? 'folder' : entry.isFile() ? 'file' : null;
}

/** The system's words for a failure, without its code and path. */
export function causeOf(error: unknown): string {
  const { errno = 0, code, message } = error as NodeJS.ErrnoException;
  if (code === 'ELOOP') return 'it is a symbolic link that leads back to itself';
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/**
 * Looks names up in folders' own listings. So letter case matters on every file system, as it will on the server,
 * and no `..` or separator in a name can lead anywhere.
 */
export class FolderFiles {
  /** What is wrong with the files that were met. */
  readonly notes = new Set<string>();
  private readonly listings = new Map<string, Listing>();

  /** `root` is the real path, and `path` the one to show. */
  constructor(
    readonly root: string,
    readonly path: string,
  ) {}

  /** Throws a `CensusError` if a folder on the way cannot be listed. */
  find(names: string[]): Found | null {
    let found: Found | null = TOP;
    for (const name of names) found = found?.isFolder ? this.enter(found.path, name) : null;
    return found;
  }

  /** The real path of a file, if there is one by that name. */
  file(names: string[]): string | null {
    const found = this.find(names);
    return found && !found.isFolder ? found.path : null;
  }

  names(folder: string): string[] {
    return [...this.listing(folder).keys()];
  }

  /** Empty for a file that is too large to be read. Throws a `CensusError` if it is unreadable. */
  read(file: string): Buffer {
    try {
      const path = join(this.root, file);
      return statSync(path).size > BODY_BYTES ? Buffer.alloc(0) : readFileSync(path);
    } catch (error) {
      throw this.unreadable(file, error);
    }
  }

  /** Notes the failure, and gives the error to throw. */
  unreadable(file: string, error: unknown): CensusError {
    const message = `Cannot read ${file === '' ? this.path : sourcePath(this, file)}: ${causeOf(error)}.`;
    this.notes.add(message);
    return new CensusError(message);
  }

  /**
   * The files under `top` whose names match, the shallowest first, each by one path only. A folder that cannot be listed
   * is given with a slash at its end, so that the crawl meets the gap.
   */
  search(pattern: RegExp, top = ''): string[] {
    const files: string[] = [];
    const seen = new Set<string>();
    const queue = [{ shown: top, path: top, isFolder: true }];
    const links: typeof queue = [];
    // Links come last, so that what they lead to is known by its own name.
    for (let [next, nextLink] = [0, 0]; next < queue.length || nextLink < links.length; ) {
      const { shown, path, isFolder } = (queue[next] ? queue[next++] : links[nextLink++]) as (typeof queue)[0];
      if (seen.size === seen.add(path).size) continue;
      if (!isFolder) files.push(shown);
      else if (!this.canList(path)) files.push(`${shown}/`);
      else if (path === top || !this.isReport(path)) {
        for (const [name, type] of this.listing(path)) {
          const found = isHidden(name) && !pattern.test(name) ? null : this.enter(path, name);
          if (!found || (found.isFolder ? isHidden(name) : !pattern.test(name))) continue;
          (type === 'link' ? links : queue).push({ ...found, shown: child(shown, name) });
        }
      }
    }
    return files;
  }

  /** One of our own, which `--out` may have put inside the folder. */
  private isReport(folder: string): boolean {
    return ['report.html', 'report.json', 'urls.jsonl'].every((name) => this.listing(folder).has(name));
  }

  private canList(folder: string): boolean {
    try {
      return Boolean(this.listing(folder));
    } catch {
      return false;
    }
  }

  private enter(folder: string, name: string): Found | null {
    const type = this.listing(folder).get(name);
    if (type === 'link') return this.follow(child(folder, name));
    return type ? { path: child(folder, name), isFolder: type === 'folder' } : null;
  }

  private follow(link: string): Found | null {
    try {
      const real = realpathSync.native(join(this.root, link));
      if (join(real, sep).startsWith(join(this.root, sep))) {
        const type = typeOf(statSync(real));
        return type && { path: relative(this.root, real).replaceAll(sep, '/'), isFolder: type === 'folder' };
      }
      this.notes.add(`${sourcePath(this, link)} is a symbolic link that leads out of the folder, so it was not read.`);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') this.unreadable(link, error);
      else this.notes.add(`${sourcePath(this, link)} is a symbolic link that leads nowhere.`);
    }
    return null;
  }

  private listing(folder: string): Listing {
    let listing = this.listings.get(folder);
    if (listing) return listing;
    try {
      const entries = readdirSync(join(this.root, folder), { withFileTypes: true });
      listing = new Map(entries.sort((a, b) => (a.name < b.name ? -1 : 1)).map((one) => [one.name, typeOf(one)]));
    } catch (error) {
      throw this.unreadable(folder, error);
    }
    this.listings.set(folder, listing);
    return listing;
  }
}
