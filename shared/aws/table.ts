import { randomUUID } from 'node:crypto';
import type { TransactionCanceledException } from '@aws-sdk/client-dynamodb';
import type { DynamoDBDocument, TransactWriteCommandInput, UpdateCommandInput } from '@aws-sdk/lib-dynamodb';
import { isNamed, nullOn, retrying } from './service-errors.ts';
import { EXPIRES, KEY } from './table-layout.ts';

const SECONDS_A_DAY = 86_400;
const PASSING_REASONS = ['TransactionConflict', 'ThrottlingError', 'ProvisionedThroughputExceeded'];

export type Item = Record<string, unknown>;
export type Condition = Pick<UpdateCommandInput, 'ConditionExpression' | `ExpressionAttribute${'Names' | 'Values'}`>;

/** A DynamoDB table of expiring items with a single key. Reads are consistent. A write says if its condition held. */
export class Table {
  constructor(
    readonly client: DynamoDBDocument,
    readonly name: string,
    private readonly keepDays: number,
  ) {}

  /** When an item that is written now expires, in epoch seconds. */
  expiry(): number {
    return Math.round(Date.now() / 1000) + this.keepDays * SECONDS_A_DAY;
  }

  at(key: string): { TableName: string; Key: Item } {
    return { TableName: this.name, Key: { [KEY]: key } };
  }

  item(key: string, attributes: Item): { TableName: string; Item: Item } {
    return { TableName: this.name, Item: { ...attributes, [KEY]: key, [EXPIRES]: this.expiry() } };
  }

  /** An update that sets these attributes. DynamoDB reserves hundreds of words, so none is named directly. */
  setting(key: string, attributes: Item, condition?: Condition): UpdateCommandInput & { UpdateExpression: string } {
    const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
    const names = Object.fromEntries(given.map(([name]) => [`#${name}`, name]));
    const values = Object.fromEntries(given.map(([name, value]) => [`:${name}`, value]));
    return {
      ...this.at(key),
      UpdateExpression: `SET ${given.map(([name]) => `#${name} = :${name}`).join(', ')}`,
      ConditionExpression: condition?.ConditionExpression,
      ExpressionAttributeNames: { ...names, ...condition?.ExpressionAttributeNames },
      ExpressionAttributeValues: { ...values, ...condition?.ExpressionAttributeValues },
    };
  }

  async get(key: string): Promise<Item | null> {
    const { Item } = await this.client.get({ ...this.at(key), ConsistentRead: true });
    return Item ?? null;
  }

  put(key: string, attributes: Item, condition?: Condition): Promise<boolean> {
    return conditionHeld(() => this.client.put({ ...this.item(key, attributes), ...condition }));
  }

  set(key: string, attributes: Item, condition?: Condition): Promise<boolean> {
    return conditionHeld(() => this.client.update(this.setting(key, attributes, condition)));
  }

  /** Adds to an item's numbers, which start at 0, and gives their new values. */
  async add(key: string, changes: Record<string, number>): Promise<Item> {
    // If the reply to a good write is lost, the SDK sends it again. The item names its last change, so that one is refused.
    const unlessMade = { ConditionExpression: 'attribute_not_exists(#change) OR #change <> :change' };
    const additions = Object.keys(changes).map((name) => `#${name} :${name}`);
    const update: UpdateCommandInput = {
      ...this.setting(key, { ...changes, change: randomUUID(), [EXPIRES]: this.expiry() }, unlessMade),
      UpdateExpression: `ADD ${additions.join(', ')} SET #change = :change, #${EXPIRES} = :${EXPIRES}`,
      ReturnValues: 'ALL_NEW',
    };
    const made = await unlessRefused(() => this.client.update(update));
    // A worker may not read the table, so it adds nothing to learn the values.
    return made
      ? (made.Attributes ?? {})
      : this.add(key, Object.fromEntries(Object.keys(changes).map((name) => [name, 0])));
  }

  delete(key: string, condition?: Condition): Promise<boolean> {
    return conditionHeld(() => this.client.delete({ ...this.at(key), ...condition }));
  }

  /** Gives the place of the first write whose condition failed, or `null` if all were made. */
  async transact(TransactItems: TransactWriteCommandInput['TransactItems']): Promise<number | null> {
    try {
      await retrying(() => this.client.transactWrite({ TransactItems }), mayPass);
      return null;
    } catch (error) {
      const place = cancellationReasons(error).indexOf('ConditionalCheckFailed');
      if (place < 0) throw error;
      return place;
    }
  }
}

function unlessRefused<Reply>(write: () => Promise<Reply>): Promise<Reply | null> {
  return nullOn(retrying(write, mayPass), 'ConditionalCheckFailedException');
}

async function conditionHeld(write: () => Promise<object>): Promise<boolean> {
  return (await unlessRefused(write)) !== null;
}

/** The SDK retries neither a write that a transaction stood in the way of, nor a cancelled transaction. */
function mayPass(error: unknown): boolean {
  const isPassing = (reason: string): boolean => PASSING_REASONS.includes(reason);
  return isNamed(error, 'TransactionConflictException') || cancellationReasons(error).some(isPassing);
}

function cancellationReasons(error: unknown): string[] {
  if (!isNamed(error, 'TransactionCanceledException')) return [];
  return (error as TransactionCanceledException).CancellationReasons?.map(({ Code = 'None' }) => Code) ?? [];
}
