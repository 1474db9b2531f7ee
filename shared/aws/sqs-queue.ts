import { ChangeMessageVisibilityCommand, SendMessageBatchCommand, type SQSClient } from '@aws-sdk/client-sqs';
import type { Batch } from '../model/batch.ts';
import type { BatchQueue } from '../model/ports.ts';
import { PartlyFailed, retrying } from './service-errors.ts';
import type { StackDeployment } from './stack-deployment.ts';

const ENTRIES_A_CALL = 10;
const BYTES_A_CALL = 2 ** 20;

type Entry = Record<'Id' | 'MessageBody' | 'MessageGroupId' | 'MessageDeduplicationId', string>;

/**
 * A FIFO queue whose groups are lanes, so that SQS hands a lane to one worker at a time. Overdue copies have a queue and
 * workers of their own, and a group each, so neither a backlog nor a hidden message holds them up.
 */
export class SqsQueue implements BatchQueue {
  constructor(
    private readonly sqs: SQSClient,
    private readonly urls: Pick<StackDeployment, 'queueUrl' | 'overdueQueueUrl'>,
  ) {}

  async send(batches: Batch[]): Promise<void> {
    for (const url of new Set(batches.map((batch) => this.urlFor(batch)))) {
      const entries = batches.filter((batch) => this.urlFor(batch) === url).map(toEntry);
      // One call after another: that keeps each lane in the order in which Plan needs its results.
      for (let left of packIntoCalls(entries)) {
        const sendLeft = async (): Promise<void> => {
          const { Failed = [] } = await this.sqs.send(new SendMessageBatchCommand({ QueueUrl: url, Entries: left }));
          left = left.filter(({ Id }) => Failed.some((failure) => failure.Id === Id));
          if (left.length > 0) throw new PartlyFailed(`SQS refused ${left.length} batches: ${Failed[0]?.Code}`);
        };
        await retrying(sendLeft, (error) => error instanceof PartlyFailed);
      }
    }
  }

  /** Delivers a batch's message, which is in flight, again after `seconds`, counted from now. */
  async hide(batch: Batch, receiptHandle: string, seconds: number): Promise<void> {
    const request = { QueueUrl: this.urlFor(batch), ReceiptHandle: receiptHandle };
    await this.sqs.send(new ChangeMessageVisibilityCommand({ ...request, VisibilityTimeout: Math.ceil(seconds) }));
  }

  private urlFor({ overdue }: Batch): string {
    return overdue ? this.urls.overdueQueueUrl : this.urls.queueUrl;
  }
}

function toEntry(batch: Batch, index: number): Entry {
  const sending = `${batch.crawlId}-${batch.id}-${batch.sending}`;
  return {
    Id: String(index),
    MessageBody: JSON.stringify(batch),
    MessageGroupId: batch.overdue ? sending : `${batch.crawlId}-${batch.lane}`,
    MessageDeduplicationId: sending,
  };
}

function* packIntoCalls(entries: Entry[]): Generator<Entry[]> {
  let call: Entry[] = [];
  let bytes = 0;
  for (const entry of entries) {
    const size = Buffer.byteLength(entry.MessageBody);
    if (call.length === ENTRIES_A_CALL || bytes + size > BYTES_A_CALL) {
      yield call;
      call = [];
      bytes = 0;
    }
    call.push(entry);
    bytes += size;
  }
  if (call.length > 0) yield call;
}
