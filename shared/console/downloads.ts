import { randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { LRUCache } from 'lru-cache';
import { refusal } from './backing.ts';

/**
 * Links that need no token, and last an hour. Each stands for one file that the console chose, so no part of a
 * request ever becomes a path.
 */
export class Downloads {
  private readonly paths = new LRUCache<string, string>({ max: 20_000, ttl: 3_600_000 });

  /** The link's path. */
  offer(path: string): string {
    const ticket = randomBytes(24).toString('base64url');
    this.paths.set(ticket, path);
    return `/files/${ticket}/${encodeURIComponent(basename(path))}`;
  }

  /** Never as something that a browser shows: a report holds a site's text. */
  async serve(ticket: string): Promise<Response> {
    const path = this.paths.get(ticket);
    const stats = path === undefined ? null : await lstat(path).catch(() => null);
    if (path === undefined || !stats?.isFile()) throw refusal(404, 'That link has run out. Ask for the file again.');
    const headers = {
      'content-type': 'application/octet-stream',
      'content-length': String(stats.size),
      'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(basename(path)).replace(/['()*]/g, '_')}`,
    };
    return new Response(Readable.toWeb(createReadStream(path)) as ReadableStream, { headers });
  }
}
