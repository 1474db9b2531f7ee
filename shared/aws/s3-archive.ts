import { randomUUID } from 'node:crypto';
import type { Archive, ArchivePlace, Store } from '../model/ports.ts';

const SUFFIX = '.warc.gz';

/** S3 can't append, so each attempt writes a file of its own, which counts only once a commit names it. */
export class S3Archive implements Archive {
  constructor(
    private readonly store: Store,
    private readonly prefix: string,
  ) {}

  async append(records: Uint8Array, commit: (place: ArchivePlace) => Promise<boolean>): Promise<boolean> {
    const file = randomUUID() + SUFFIX;
    await this.store.write(this.prefix + file, records);
    // A commit that throws may still have landed, so its file stays for `trim` to judge.
    const committed = await commit({ file, offset: 0 });
    if (!committed) await this.store.remove([this.prefix + file]);
    return committed;
  }

  async trim(lengths: ReadonlyMap<string, number>): Promise<void> {
    const keys = await this.store.list(this.prefix);
    await this.store.remove(keys.filter((key) => key.endsWith(SUFFIX) && !lengths.has(key.slice(this.prefix.length))));
  }
}
