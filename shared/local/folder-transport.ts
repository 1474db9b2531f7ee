import { open, realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { lookup as mimeTypeOf } from 'mrmime';
import type { Exchange, Request, Transport } from '../fetch/exchange.ts';
import { BODY_BYTES, type Head } from '../model/answer.ts';
import { FolderListings } from './folder-listings.ts';

const INDEX_NAMES = ['index.html', 'index.htm'];

/** The URL that stands for a folder. It is the same wherever the folder lies, so that runs can be compared. */
export function folderUrl(position: number): string {
  return position === 0 ? 'http://site.localhost/' : `http://site-${position + 1}.localhost/`;
}

type Found = { file: string; size: number } | { status: number; headers?: Head['headers'] };

/** Answers for built folders as a static host would, and passes every other request on. */
export class FolderTransport implements Transport {
  private readonly roots: Map<string, string>;
  private readonly listings = new FolderListings();

  /** `folders` gives the real path for each folder's URL. */
  constructor(
    folders: Record<string, string>,
    private readonly others: Transport,
  ) {
    this.roots = new Map(Object.entries(folders).map(([url, root]) => [new URL(url).origin, root]));
  }

  send(request: Request, exchange: Exchange): void {
    const root = this.roots.get(request.url.origin);
    if (root === undefined) this.others.send(request, exchange);
    else this.answer(root, request, exchange).catch(() => exchange.fail('unreadable-file'));
  }

  close(): Promise<void> {
    return this.others.close();
  }

  private async answer(root: string, request: Request, exchange: Exchange): Promise<void> {
    const found = await this.find(root, request.url);
    if ('status' in found) {
      exchange.takeHead({ status: found.status, statusText: '', headers: found.headers ?? {} });
      return exchange.end();
    }
    const file = await open(found.file);
    try {
      const headers = { 'content-type': mimeTypeOf(found.file), 'content-length': String(found.size) };
      exchange.takeHead({ status: 200, statusText: 'OK', headers });
      if (request.method === 'GET' && !exchange.isOver) {
        for await (const chunk of file.createReadStream({ end: BODY_BYTES, autoClose: false })) {
          exchange.takeData(chunk);
          if (exchange.isOver) break;
        }
      }
      exchange.end();
    } finally {
      await file.close();
    }
  }

  private async find(root: string, url: URL): Promise<Found> {
    const names = url.pathname
      .split('/')
      .filter(Boolean)
      .map((name) => percentDecode(name));
    const last = names.at(-1);
    const endsInSlash = url.pathname.endsWith('/');
    const candidates = endsInSlash
      ? INDEX_NAMES.map((index) => [...names, index])
      : [names, [...names.slice(0, -1), `${last}.html`]];

    let isFolder = false;
    for (const candidate of candidates) {
      if (!(await this.listings.holds(root, candidate))) continue;
      // A symbolic link may lead nowhere, or out of the folder.
      const file = await realpath(join(root, ...candidate)).catch(() => '');
      if (!file.startsWith(root.endsWith(sep) ? root : root + sep)) continue;
      const stats = await stat(file);
      if (stats.isFile()) return { file, size: stats.size };
      isFolder ||= stats.isDirectory() && !endsInSlash;
    }
    return isFolder
      ? { status: 301, headers: { location: `${url.origin}${url.pathname}/${url.search}` } }
      : { status: 404 };
  }
}
