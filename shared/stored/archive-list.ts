import { findReport } from '../format/read-rows.ts';
import { CensusError } from '../model/census-error.ts';
import type { Folder } from '../model/ports.ts';
import type { IndexKind } from '../storage/cdxj.ts';

export async function cdxjKeys({ store, prefix }: Folder, kind: IndexKind = 'index'): Promise<string[]> {
  const name = new RegExp(`/${kind}-\\d{5}\\.cdxj$`);
  return (await store.list(`${prefix}pages/`)).filter((key) => name.test(key));
}

/** `name` is what to call the report in the message. */
export async function requireArchive(folder: Folder, name = 'This report'): Promise<void> {
  if ((await cdxjKeys(folder)).length > 0) return;
  const report = await findReport(folder, name);
  const cause = report?.list
    ? 'Only a crawl keeps them, and no check of a list.'
    : report?.settings.store === false
      ? 'It was crawled with --no-store.'
      : 'Its crawl read none, or they were left out when it was downloaded or copied.';
  throw new CensusError(`${name} has no stored pages. ${cause}`);
}
