import {
  DeleteCommand,
  type DeleteCommandInput,
  type DynamoDBDocumentClient,
  GetCommand,
  PutCommand,
  type PutCommandInput,
  UpdateCommand,
  type UpdateCommandInput,
} from '@aws-sdk/lib-dynamodb';
import { EXPIRES, KEY } from './table-layout.ts';

const SECONDS_A_DAY = 86_400;

export type Item = Record<string, unknown>;
type Clauses<Input> = Omit<Input, 'TableName' | 'Key' | 'Item'>;

/** One DynamoDB table of items that have a single key and expire. Reads are consistent. */
export class Table {
  constructor(
    readonly client: DynamoDBDocumentClient,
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

  async get(key: string): Promise<Item | null> {
    const { Item } = await this.client.send(new GetCommand({ ...this.at(key), ConsistentRead: true }));
    return Item ?? null;
  }

  put(key: string, attributes: Item, clauses: Clauses<PutCommandInput> = {}): Promise<object> {
    return this.client.send(new PutCommand({ ...this.item(key, attributes), ...clauses }));
  }

  async update(key: string, clauses: Clauses<UpdateCommandInput>): Promise<Item> {
    const { Attributes = {} } = await this.client.send(new UpdateCommand({ ...this.at(key), ...clauses }));
    return Attributes;
  }

  /** Adds to an item's numbers, which start at 0, and gives their new values. */
  add(key: string, changes: Record<string, number>): Promise<Item> {
    const { names, values, pairs } = placeholders(changes);
    return this.update(key, {
      UpdateExpression: `ADD ${pairs.map((pair) => pair.join(' ')).join(', ')} SET ${EXPIRES} = :expires`,
      ExpressionAttributeNames: names,
      ExpressionAttributeValues: { ...values, ':expires': this.expiry() },
      ReturnValues: 'ALL_NEW',
    });
  }

  delete(key: string, clauses: Clauses<DeleteCommandInput> = {}): Promise<object> {
    return this.client.send(new DeleteCommand({ ...this.at(key), ...clauses }));
  }
}

/** The clauses of an update that sets these attributes. */
export function setting(attributes: Item): {
  UpdateExpression: string;
  ExpressionAttributeNames: Record<string, string>;
  ExpressionAttributeValues: Item;
} {
  const { names, values, pairs } = placeholders(attributes);
  return {
    UpdateExpression: `SET ${pairs.map((pair) => pair.join(' = ')).join(', ')}`,
    ExpressionAttributeNames: names,
    ExpressionAttributeValues: values,
  };
}

/** DynamoDB reserves hundreds of plain words, so no attribute is named directly. */
function placeholders(attributes: Item): { names: Record<string, string>; values: Item; pairs: string[][] } {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return {
    names: Object.fromEntries(given.map(([name]) => [`#${name}`, name])),
    values: Object.fromEntries(given.map(([name, value]) => [`:${name}`, value])),
    pairs: given.map(([name]) => [`#${name}`, `:${name}`]),
  };
}
