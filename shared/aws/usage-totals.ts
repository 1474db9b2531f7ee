import type { Usage } from '../service/cost.ts';
import type { Table } from './table.ts';

const usageKey = (crawlId: string): string => `usage#${crawlId}`;

/** What each crawl's invocations have used so far. */
export class UsageTotals {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async add(crawlId: string, usage: Usage): Promise<void> {
    await this.#table.add(usageKey(crawlId), usage);
  }

  async read(crawlId: string): Promise<Usage> {
    return (await this.#table.get(usageKey(crawlId))) ?? {};
  }
}
