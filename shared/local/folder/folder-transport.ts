import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { Exchange, Request, Transport } from '../../fetch/exchange.ts';
import type { Head } from '../../model/answer.ts';
import { mountOf, sourcePath } from '../../url/mount.ts';
import { withSpareDescriptor } from '../durable-file.ts';
import type { FolderHost } from './static-host.ts';

const CHUNK_BYTES = 1_000_000;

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
    const { status, headers = {}, file, rule } = host.answer(request.url.href);
    if (file === undefined) {
      exchange.takeHead({ status, statusText: '', headers });
      return exchange.end();
    }
    const source = { file: sourcePath(host.files, file), isRewrite: rule !== undefined };
    await sendFile(join(host.files.root, file), { status, statusText: 'OK', headers, source }, request, exchange).catch(
      (error) => Promise.reject(host.files.unreadable(file, error)),
    );
  }
}

/** A call takes microseconds, whereas an asynchronous one would wait for a turn of the event loop. */
async function sendFile(path: string, head: Head, { method }: Request, exchange: Exchange): Promise<void> {
  const file = await withSpareDescriptor(() => openSync(path, 'r'));
  try {
    const { size } = fstatSync(file);
    let [paused, resume] = [null as Promise<void> | null, (): void => {}];
    const pause = (): void => {
      paused = new Promise((resolve) => (resume = resolve));
    };
    exchange.connected({ pause, resume: () => resume(), abort: () => resume() });
    exchange.takeHead({ ...head, headers: { ...head.headers, 'content-length': String(size) } });
    for (let left = method === 'GET' ? size : 0; left > 0 && !exchange.isOver; ) {
      const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const length = readSync(file, chunk);
      left = length === 0 ? 0 : left - length;
      exchange.takeData(chunk.subarray(0, length));
      if (paused) await paused;
    }
    exchange.end();
  } finally {
    closeSync(file);
  }
}
