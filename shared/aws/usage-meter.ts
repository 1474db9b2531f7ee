import type { MiddlewareStack } from '@smithy/types';
import type { Usage } from './cost.ts';

const SQS_BYTES_A_REQUEST = 65_536;

export type Service = 's3' | 'sqs' | 'dynamodb' | 'kms' | 'sns' | 'states' | 'scheduler' | 'lambda';

/** What one request is billed as. The other services' are not priced. */
const BILLED: Partial<Record<Service, (operation: string, bytes: number) => Usage>> = {
  s3(operation, bytes) {
    if (operation === 'DeleteObjects') return {};
    if (operation === 'GetObject' || operation === 'HeadObject') return { s3Reads: 1 };
    return { s3Writes: 1, s3BytesWritten: operation === 'PutObject' ? bytes : 0 };
  },
  sqs: (_, bytes) => ({ sqsRequests: sqsRequestsFor(bytes) }),
  // The ledger's items are under 1 KB. The registry's few larger writes are counted as one unit too.
  dynamodb: (operation) => (['GetItem', 'Query'].includes(operation) ? { dynamodbReads: 1 } : { dynamodbWrites: 1 }),
  kms: () => ({ kmsRequests: 1 }),
  lambda: () => ({ lambdaCalls: 1 }),
};

export interface Reading {
  usage: Usage;
  /** Requests by `service:Operation`. */
  calls: Record<string, number>;
}

/** Counts the requests that AWS clients really send, retries included, in the units that they are billed in. */
export class UsageMeter {
  /** What was counted since the last `take`. */
  reading: Reading = { usage: {}, calls: {} };

  // biome-ignore lint/suspicious/noExplicitAny: each client's stack has input and output types of its own
  watch<Client extends { middlewareStack: MiddlewareStack<any, any> }>(service: Service, client: Client): Client {
    client.middlewareStack.add(
      (next, { commandName }) =>
        (call) => {
          const { headers } = call.request as { headers: Record<string, string> };
          const operation = String(commandName).replace(/Command$/, '');
          const { calls } = this.reading;
          calls[`${service}:${operation}`] = (calls[`${service}:${operation}`] ?? 0) + 1;
          this.add(BILLED[service]?.(operation, Number(headers['content-length'] ?? 0)) ?? {});
          return next(call);
        },
      // The innermost step: it runs once for each attempt, and never for a link that is only signed.
      { step: 'deserialize', name: 'usageMeter' },
    );
    return client;
  }

  add(usage: Usage): void {
    const total = this.reading.usage;
    for (const [unit, amount] of Object.entries(usage) as [keyof Usage, number][]) {
      total[unit] = (total[unit] ?? 0) + amount;
    }
  }

  take(): Reading {
    const reading = this.reading;
    this.reading = { usage: {}, calls: {} };
    return reading;
  }
}

export function sqsRequestsFor(bytes: number): number {
  return Math.max(1, Math.ceil(bytes / SQS_BYTES_A_REQUEST));
}
