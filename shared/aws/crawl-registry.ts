import { paginateQuery, type QueryCommandInput } from '@aws-sdk/lib-dynamodb';
import {
  type Blocker,
  type CrawlEnding,
  type CrawlRecord,
  crawlRecordSchema,
  type ListPosition,
  type Opening,
} from '../service/crawl-record.ts';
import type { Registry } from '../service/ports.ts';
import { isTrial } from '../service/trial/trial-id.ts';
import type { Condition, Item, Table } from './table.ts';
import { ALL_CRAWLS, EXPIRES, INDEX_SORT_KEY, KEY, RUNNING_CRAWLS } from './table-layout.ts';

/** The one partition of each index. */
const MEMBER = 'crawl';
const IF_RUNNING = { ConditionExpression: `attribute_exists(${RUNNING_CRAWLS.key})` };
const IF_HOLDING = { ConditionExpression: `${IF_RUNNING.ConditionExpression} AND attribute_not_exists(blockedBy)` };
const IF_NEW = `attribute_not_exists(${KEY})`;

const crawlKey = (id: string): string => `crawl#${id}`;
const lockKey = (host: string): string => `lock#${host}`;
const toRecord = (item: Item): CrawlRecord => crawlRecordSchema.parse(item);

const ifFreeOrOf = (crawlId: string): Condition => ({
  ConditionExpression: `${IF_NEW} OR crawlId = :former`,
  ExpressionAttributeValues: { ':former': crawlId },
});

/** A lock counts only while its crawl runs and has not given way, so one write frees all of a crawl's hosts. */
export class CrawlRegistry implements Registry {
  constructor(private readonly table: Table) {}

  async open(record: CrawlRecord): Promise<Opening> {
    const listed = isTrial(record.id) ? undefined : MEMBER;
    const indexed = { ...record, [ALL_CRAWLS.key]: listed, [RUNNING_CRAWLS.key]: MEMBER };
    const crawl = { ...this.table.item(crawlKey(record.id), indexed), ConditionExpression: IF_NEW };
    const formerHolders = new Map<string, string>();
    const lockOf = (host: string): ReturnType<Table['item']> => ({
      ...this.table.item(lockKey(host), { crawlId: record.id }),
      ...ifFreeOrOf(formerHolders.get(host) ?? record.id),
    });
    // This goes round again only if the lock that stood in the way no longer counts.
    for (;;) {
      const refused = await this.table.transact([crawl, ...record.hosts.map(lockOf)].map((Put) => ({ Put })));
      if (refused === null) return { result: 'opened', record };
      const known = await this.find(record.id);
      if (known) return { result: 'known', record: known };
      const host = record.hosts[refused - 1] ?? '';
      const lock = await this.table.get(lockKey(host));
      if (!lock) continue;
      const crawlId = String(lock.crawlId);
      // A crawl's item can show a moment after its lock.
      const holder = await this.find(crawlId);
      if (!holder || (holder.state === 'running' && !holder.blockedBy)) return { result: 'busy', host, crawlId };
      formerHolders.set(host, crawlId);
    }
  }

  async lockRedirectHosts(id: string, redirectHosts: string[]): Promise<Blocker | null> {
    for (const [taken, host] of redirectHosts.entries()) {
      const lock = { crawlId: id, [EXPIRES]: this.table.expiry() };
      for (let crawlId = id; !(await this.table.set(lockKey(host), lock, ifFreeOrOf(crawlId))); ) {
        crawlId = String((await this.table.get(lockKey(host)))?.crawlId ?? id);
        if (crawlId === id) continue;
        // Only for a crawl that has not given way itself: of two that want each other's hosts, one goes on.
        const givingWay = { blockedBy: { host, crawlId }, redirectHosts: redirectHosts.slice(0, taken) };
        const refused = await this.table.transact([
          { Update: this.table.setting(crawlKey(id), givingWay, IF_HOLDING) },
          { ConditionCheck: { ...this.table.at(crawlKey(crawlId)), ...IF_HOLDING } },
        ]);
        if (refused !== 1) return (await this.find(id))?.blockedBy ?? { host, crawlId };
      }
    }
    const isHolding = await this.table.set(crawlKey(id), { redirectHosts }, IF_HOLDING);
    return isHolding ? null : ((await this.find(id))?.blockedBy ?? null);
  }

  async find(id: string): Promise<CrawlRecord | null> {
    const item = await this.table.get(crawlKey(id));
    return item && toRecord(item);
  }

  note(id: string, news: Partial<Pick<CrawlRecord, 'progress' | 'cancelRequested'>>): Promise<boolean> {
    return this.table.set(crawlKey(id), { ...news, updatedAt: new Date().toISOString() }, IF_RUNNING);
  }

  async close({ id, hosts, redirectHosts = [] }: CrawlRecord, ending: CrawlEnding): Promise<boolean> {
    const now = new Date().toISOString();
    const Update = this.table.setting(crawlKey(id), { ...ending, finishedAt: now, updatedAt: now }, IF_RUNNING);
    Update.UpdateExpression += ` REMOVE ${RUNNING_CRAWLS.key}`;
    // As a transaction it has a token, so the SDK's retry after a lost reply is not taken for a second ending.
    const refused = await this.table.transact([{ Update }]);
    await Promise.all([...hosts, ...redirectHosts].map((host) => this.table.delete(lockKey(host), ifFreeOrOf(id))));
    return refused === null;
  }

  async list(limit: number, after?: ListPosition): Promise<{ records: CrawlRecord[]; more: boolean }> {
    const start = after && { [KEY]: crawlKey(after.id), [ALL_CRAWLS.key]: MEMBER, [INDEX_SORT_KEY]: after.startedAt };
    const query = { ...this.newestFirst(ALL_CRAWLS), ExclusiveStartKey: start, Limit: limit + 1 };
    const { Items = [], LastEvaluatedKey } = await this.table.client.query(query);
    return {
      records: Items.slice(0, limit).map(toRecord),
      more: Items.length > limit || LastEvaluatedKey !== undefined,
    };
  }

  async *running(): AsyncGenerator<CrawlRecord> {
    const pages = paginateQuery({ client: this.table.client }, this.newestFirst(RUNNING_CRAWLS));
    for await (const { Items = [] } of pages) yield* Items.map(toRecord);
  }

  async remove(id: string): Promise<void> {
    await this.table.delete(crawlKey(id));
  }

  private newestFirst(index: { name: string; key: string }): QueryCommandInput {
    return {
      TableName: this.table.name,
      IndexName: index.name,
      KeyConditionExpression: `${index.key} = :member`,
      ExpressionAttributeValues: { ':member': MEMBER },
      ScanIndexForward: false,
    };
  }
}
