import { createHash } from 'node:crypto';
import { Semaphore } from '../fetch/semaphore.ts';
import type { Ledger, VisitStatus } from '../model/ports.ts';
import type { Table } from './table.ts';
import { KEY } from './table-layout.ts';

/**
 * The SDK has 50 sockets, and counts the wait for one against a connection's time-out. So visits wait here, where no
 * time runs out, and leave sockets for a lease, whose renewal can't wait behind them.
 */
const VISITS_AT_ONCE = 40;

export class DynamoLedger implements Ledger {
  private readonly writes = new Semaphore(VISITS_AT_ONCE);

  constructor(
    private readonly table: Table,
    private readonly crawlId: string,
  ) {}

  /** The item leaves the URL out, so it stays under 1 KB and costs one write unit however long that is. */
  async recordVisit({ url, number, outcome, status }: VisitStatus): Promise<boolean> {
    const unlessAnothers = {
      ConditionExpression: `attribute_not_exists(${KEY}) OR #number = :mine`,
      ExpressionAttributeNames: { '#number': 'number' },
      ExpressionAttributeValues: { ':mine': number },
    };
    await this.writes.enter();
    try {
      return await this.table.put(this.key('visit', url), { number, outcome, status }, unlessAnothers);
    } finally {
      this.writes.leave();
    }
  }

  async readVisit(url: string): Promise<VisitStatus | null> {
    const item = (await this.table.get(this.key('visit', url))) as Omit<VisitStatus, 'url'> | null;
    return item && { url, number: item.number, outcome: item.outcome, status: item.status };
  }

  lease(name: string, owner: string, until: number): Promise<boolean> {
    const unlessHeld = {
      ConditionExpression: `attribute_not_exists(${KEY}) OR holder = :owner OR heldUntil <= :now`,
      ExpressionAttributeValues: { ':owner': owner, ':now': Date.now() },
    };
    return this.table.put(this.key('lease', name), { holder: owner, heldUntil: until }, unlessHeld);
  }

  async release(name: string, owner: string): Promise<void> {
    const ifMine = { ConditionExpression: 'holder = :owner', ExpressionAttributeValues: { ':owner': owner } };
    await this.table.delete(this.key('lease', name), ifMine);
  }

  async count(name: string, change: number): Promise<number> {
    const { total } = await this.table.add(this.key('count', name), { total: change });
    return Number(total);
  }

  async writeNote(name: string, text: string): Promise<void> {
    await this.writes.enter();
    await this.table.put(this.key('note', name), { text }).finally(() => this.writes.leave());
  }

  /** A worker may not read the table, so it adds nothing to the item, and is told all of it. */
  async readNote(name: string): Promise<string | null> {
    await this.writes.enter();
    const { text } = await this.table.add(this.key('note', name), { total: 0 }).finally(() => this.writes.leave());
    return typeof text === 'string' ? text : null;
  }

  /** A key has at most 2,048 bytes, and a URL may have more. */
  private key(kind: string, name: string): string {
    return `${kind}#${this.crawlId}#${createHash('sha256').update(name).digest('base64url')}`;
  }
}
