import type { SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import { sqsRequestsFor } from '../../aws/usage-meter.ts';
import type { Batch } from '../../model/batch.ts';
import { loadSpec } from '../../storage/scratch.ts';
import type { Cloud } from '../cloud.ts';
import type { Invocation } from '../invocation.ts';
import { batchFetcher } from './batch-fetcher.ts';
import { BEATS_OF_GRACE, startHeartbeat } from './heartbeat.ts';

/** Fetches the event's batches, of which the stack delivers one at a time. */
export async function workStep(cloud: Cloud, event: SQSEvent, invocation: Invocation): Promise<SQSBatchResponse> {
  for (const [index, message] of event.Records.entries()) {
    if (await isDealtWith(cloud, message, invocation)) continue;
    // In a FIFO queue, the messages behind a failed one go back with it.
    return { batchItemFailures: event.Records.slice(index).map(({ messageId }) => ({ itemIdentifier: messageId })) };
  }
  return { batchItemFailures: [] };
}

async function isDealtWith(cloud: Cloud, message: SQSRecord, invocation: Invocation): Promise<boolean> {
  const batch: Batch = JSON.parse(message.body);
  // Lambda receives the message, and deletes it.
  invocation.chargeTo(batch.crawlId, { sqsRequests: sqsRequestsFor(Buffer.byteLength(message.body)) + 1 });

  // The queue's own visibility must outlast the function. This one lets the batch come back soon after a fault.
  const { heartbeatSeconds } = cloud.deployment.tuning;
  const keepHidden = (): Promise<void> => cloud.queue.hide(message.receiptHandle, BEATS_OF_GRACE * heartbeatSeconds);
  await keepHidden();
  const stopHiding = startHeartbeat(heartbeatSeconds, keepHidden);
  try {
    const spec = await loadSpec(cloud.backendOf(batch.crawlId));
    const fetchBatch = spec && (await batchFetcher(cloud, spec));
    const end = fetchBatch ? await fetchBatch(batch, invocation.deadline) : 'stopped';
    cloud.log.info('batch ended', { batch: batch.id, lane: batch.lane, urls: batch.tasks.length, end });
    return end !== 'lane-busy';
  } finally {
    await stopHiding();
  }
}
