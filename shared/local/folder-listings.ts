import { readdir, realpath } from 'node:fs/promises';
import { join, sep } from 'node:path';

/**
 * Looks names up in folders' own listings. So letter case matters on every file system, as it will on the server,
 * and no `..` or separator in a name can lead anywhere.
 */
export class FolderListings {
  private readonly listings = new Map<string, Promise<Set<string>>>();

  async holds(root: string, names: string[]): Promise<boolean> {
    let folder = root;
    for (const name of names) {
      if (!(await this.listing(root, folder)).has(name)) return false;
      folder = join(folder, name);
    }
    return true;
  }

  private listing(root: string, folder: string): Promise<Set<string>> {
    const listing = this.listings.get(folder) ?? readNames(root, folder);
    this.listings.set(folder, listing);
    return listing;
  }
}

async function readNames(root: string, folder: string): Promise<Set<string>> {
  try {
    const isInside = join(await realpath(folder), sep).startsWith(join(root, sep));
    return new Set(isInside ? await readdir(folder) : []);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')) return new Set();
    throw error;
  }
}
