import { ChangeMessageVisibilityCommand, SendMessageBatchCommand, type SQSClient } from '@aws-sdk/client-sqs';
import type { Batch } from '../model/batch.ts';
import type { BatchQueue } from '../model/ports.ts';
import { PartlyFailed, retrying } from './service-errors.ts';

const ENTRIES_A_CALL = 10;
const BYTES_A_CALL = 2 ** 20;

type Entry = Record<'Id' | 'MessageBody' | 'MessageGroupId' | 'MessageDeduplicationId', string>;

/** A FIFO queue whose groups are lanes, so that SQS hands a lane to one worker at a time. */
export class SqsQueue implements BatchQueue {
  constructor(
    private readonly sqs: SQSClient,
    private readonly url: string,
  ) {}

  async send(batches: Batch[]): Promise<void> {
    // One call after another: that keeps each lane in the order in which Plan needs its results.
    for (const entries of packIntoCalls(batches.map(toEntry))) await this.sendAll(entries);
  }

  /** Delivers a message that is in flight again after `seconds`, counted from now. */
  async hide(receiptHandle: string, seconds: number): Promise<void> {
    const request = { QueueUrl: this.url, ReceiptHandle: receiptHandle, VisibilityTimeout: Math.ceil(seconds) };
    await this.sqs.send(new ChangeMessageVisibilityCommand(request));
  }

  private async sendAll(entries: Entry[]): Promise<void> {
    let left = entries;
    const sendLeft = async (): Promise<void> => {
      const { Failed = [] } = await this.sqs.send(new SendMessageBatchCommand({ QueueUrl: this.url, Entries: left }));
      left = left.filter(({ Id }) => Failed.some((failure) => failure.Id === Id));
      if (left.length > 0) throw new PartlyFailed(`SQS refused ${left.length} batches: ${Failed[0]?.Code}`);
    };
    await retrying(sendLeft, (error) => error instanceof PartlyFailed);
  }
}

function toEntry(batch: Batch, index: number): Entry {
  return {
    Id: String(index),
    MessageBody: JSON.stringify(batch),
    MessageGroupId: `${batch.crawlId}-${batch.lane}`,
    MessageDeduplicationId: `${batch.crawlId}-${batch.id}-${batch.sending}`,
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
