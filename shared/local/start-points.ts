import { realpath, stat } from 'node:fs/promises';
import { CensusError } from '../model/census-error.ts';
import { folderUrl } from './folder-transport.ts';

/** Replaces the built folders among start points with the URLs that stand for them. */
export async function mountFolders(starts: string[]): Promise<{ urls: string[]; folders: Record<string, string> }> {
  const folders: Record<string, string> = {};
  const urls: string[] = [];
  for (const start of starts) {
    const stats = /^https?:\/\//i.test(start) ? null : await stat(start).catch(() => null);
    if (stats?.isDirectory()) {
      const url = folderUrl(Object.keys(folders).length);
      const hasIndex = await Promise.any(['html', 'htm'].map((ending) => stat(`${start}/index.${ending}`))).catch(
        () => null,
      );
      if (!hasIndex) throw new CensusError(`The folder ${start} has no index.html to start from.`);
      folders[url] = await realpath(start);
      urls.push(url);
    } else if (stats?.isFile() && /\.x?html?$/i.test(start)) {
      throw new CensusError(`${start} is a file. Give the folder that holds the site.`);
    } else if (/^([./\\~]|[a-z]:\\)/i.test(start)) {
      throw new CensusError(`There is no folder ${start}.`);
    } else {
      urls.push(start);
    }
  }
  return { urls, folders };
}
