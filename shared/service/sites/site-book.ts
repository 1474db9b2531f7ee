import { CensusError } from '../../model/census-error.ts';
import type { Store } from '../../model/ports.ts';
import { SITES_ROOT } from '../store-layout.ts';
import { blankSite, type SiteRecord, siteRecordSchema } from './site-record.ts';

const KEPT_REVISIONS = 8;

const prefixOf = (name: string): string => `${SITES_ROOT}${name}/`;
const keyOf = (name: string, revision: number): string => `${prefixOf(name)}${String(revision).padStart(10, '0')}.json`;

/**
 * The sites' records. Each change is a new revision, made by a conditional write, so a kill leaves a whole one and of
 * two changes at once the second is applied to the first's result.
 */
export class SiteBook {
  constructor(private readonly store: Store) {}

  async names(): Promise<string[]> {
    const keys = await this.store.list(SITES_ROOT);
    return [...new Set(keys.flatMap((key) => /^[^/]+\/([^/]+)\/\d+\.json$/.exec(key)?.[1] ?? []))];
  }

  async find(name: string): Promise<SiteRecord | null> {
    return (await this.newest(name)).site;
  }

  /** `change` may be called more than once, also on its own result. */
  async update(name: string, change: (site: SiteRecord) => Promise<SiteRecord>): Promise<SiteRecord> {
    for (;;) {
      const { site, revision: last } = await this.newest(name);
      const changed = await change(site ?? blankSite(name));
      if (!(await this.store.create(keyOf(name, last + 1), Buffer.from(JSON.stringify(changed))))) continue;
      const revisions = await this.revisions(name);
      const spent = revisions.filter((revision) => revision <= Math.max(...revisions) - KEPT_REVISIONS);
      await this.store.remove(spent.map((revision) => keyOf(name, revision)));
      // Its number may have been free only because that revision was cleared away.
      if (!spent.includes(last + 1) && revisions.includes(last + 1)) return changed;
    }
  }

  async remove(name: string): Promise<void> {
    await this.store.remove(await this.store.list(prefixOf(name)));
  }

  private async revisions(name: string): Promise<number[]> {
    return (await this.store.list(prefixOf(name))).flatMap((key) => Number(/\/(\d+)\.json$/.exec(key)?.[1]) || []);
  }

  private async newest(name: string): Promise<{ site: SiteRecord | null; revision: number }> {
    const revision = Math.max(0, ...(await this.revisions(name)));
    if (revision === 0) return { site: null, revision };
    const saved = await this.store.read(keyOf(name, revision));
    if (!saved) return this.newest(name);
    try {
      return { site: siteRecordSchema.parse(JSON.parse(String(saved))), revision };
    } catch {
      throw new CensusError(`The site's record ${keyOf(name, revision)} is damaged. Remove it to use the one before.`);
    }
  }
}
