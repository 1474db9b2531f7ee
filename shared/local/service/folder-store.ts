import { lstatSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { SharedStore } from '../../service/ports.ts';
import { CRAWLS_ROOT } from '../../service/store-layout.ts';
import { DiskStore } from '../disk-store.ts';
import { ifMissing } from '../durable-file.ts';
import { filesOfReport } from '../report-files.ts';
import { CONSOLE_FOLDER } from '../report-places.ts';
import type { FolderRegistry } from './folder-registry.ts';

const IN_CRAWL = new RegExp(`^(${CRAWLS_ROOT}([^/]+)/)(.*)$`);

/** The service's store on this machine. A crawl's keys are the files of its report folder, and the rest lie in the console's. */
export class FolderStore implements SharedStore {
  /** `linkTo` gives an address from which a file can be downloaded without the token. */
  constructor(
    private readonly registry: FolderRegistry,
    private readonly linkTo: (path: string) => string,
  ) {}

  async read(key: string, range?: { start: number; end: number }): Promise<Buffer | null> {
    const { root, name } = await this.locate(key);
    return new DiskStore(root).read(name, range);
  }

  async write(key: string, body: Uint8Array): Promise<void> {
    const { root, name } = await this.locate(key);
    return new DiskStore(root).write(name, body);
  }

  async create(key: string, body: Uint8Array): Promise<boolean> {
    const { root, name } = await this.locate(key);
    return new DiskStore(root).create(name, body);
  }

  async join(key: string, pieces: string[]): Promise<void> {
    const paths = await Promise.all([key, ...pieces].map((one) => this.pathOf(one)));
    await new DiskStore('').join(paths[0] as string, paths.slice(1));
  }

  /** In a report folder only the report's own files count, and no link. */
  async list(prefix: string): Promise<string[]> {
    const { root, name, top } = await this.locate(prefix);
    if (!top) return new DiskStore(root).list(name);
    const { files } = await filesOfReport(root);
    const isPlain = (file: string): boolean =>
      lstatSync(join(root, file), { throwIfNoEntry: false })?.isFile() === true;
    return files.filter((file) => file.startsWith(name) && isPlain(file)).map((file) => top + file);
  }

  async remove(keys: string[]): Promise<void> {
    for (const key of keys) await new DiskStore('').remove([await this.pathOf(key)]);
  }

  async listPage(prefix: string, limit: number, after = ''): Promise<{ keys: string[]; more: boolean }> {
    const keys = (await this.list(prefix)).filter((key) => key > after);
    return { keys: keys.slice(0, limit), more: keys.length > limit };
  }

  async namesIn(prefix: string): Promise<string[]> {
    const entries = await readdir(await this.pathOf(prefix), { withFileTypes: true }).catch(ifMissing([]));
    return entries.flatMap((entry) => (entry.isFile() ? entry.name : []));
  }

  /** A crawl's is known once any of its files was asked for. */
  addressOf(key: string): string {
    const [, top, id = '', name = ''] = IN_CRAWL.exec(key) ?? [];
    return top ? join(resolve(this.registry.paths.get(id) ?? ''), name || '/') : join(resolve(CONSOLE_FOLDER), key);
  }

  async link(key: string): Promise<string> {
    return this.linkTo(await this.pathOf(key));
  }

  private async pathOf(key: string): Promise<string> {
    const { root, name } = await this.locate(key);
    return join(root, name);
  }

  private async locate(key: string): Promise<{ root: string; name: string; top?: string }> {
    const [, top, id = '', name = ''] = IN_CRAWL.exec(key) ?? [];
    const root = top && (await this.registry.pathOf(id));
    return root ? { root, name, top } : { root: CONSOLE_FOLDER, name: key };
  }
}
