import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Exchange, Request, Transport } from '../../fetch/exchange.ts';
import { BODY_BYTES, type Head } from '../../model/answer.ts';
import { mountOf, sourcePath } from '../../url/mount.ts';
import type { FolderHost } from './static-host.ts';

/** Answers for the URLs that folders stand for, and passes every other request on. */
export class FolderTransport implements Transport {
  constructor(
    private readonly hosts: FolderHost[],
    private readonly others: Transport,
  ) {}

  send(request: Request, exchange: Exchange): void {
    const host = mountOf(this.hosts, request.url.href);
    if (host === undefined) this.others.send(request, exchange);
    else this.answer(host, request, exchange).catch(() => exchange.fail('unreadable-file'));
  }

  close(): Promise<void> {
    return this.others.close();
  }

  private async answer(host: FolderHost, request: Request, exchange: Exchange): Promise<void> {
    const { status, headers = {}, file, line } = host.answer(request.url.href);
    if (file === undefined) {
      exchange.takeHead({ status, statusText: '', headers });
      return exchange.end();
    }
    const source = { file: sourcePath(host.files, file), isRewrite: line !== undefined };
    await sendFile(join(host.files.root, file), { status, statusText: 'OK', headers, source }, request, exchange).catch(
      (error) => Promise.reject(host.files.unreadable(file, error)),
    );
  }
}

async function sendFile(path: string, head: Head, { method }: Request, exchange: Exchange): Promise<void> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    exchange.takeHead({ ...head, headers: { ...head.headers, 'content-length': String(size) } });
    if (method === 'GET' && !exchange.isOver) {
      for await (const chunk of file.createReadStream({ end: Math.min(size, BODY_BYTES), autoClose: false })) {
        exchange.takeData(chunk);
        if (exchange.isOver) break;
      }
    }
    exchange.end();
  } finally {
    await file.close();
  }
}
