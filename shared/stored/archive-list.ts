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
  throw new CensusError(
    `${name} has no stored pages. Only a crawl keeps them, and --no-store or fetch --no-pages leaves them out.`,
  );
}
