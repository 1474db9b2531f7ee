import type { SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import type { Batch } from '../model/batch.ts';
import { workStep } from '../service/steps/batch-fetcher.ts';
import { BEATS_OF_GRACE, startHeartbeat } from '../service/steps/heartbeat.ts';
import type { AwsCloud } from './connect.ts';
import type { MeteredInvocation } from './lambda-handler.ts';
import { sqsRequestsFor } from './usage-meter.ts';

/** Fetches the batch of the event's message. The stack delivers one at a time, and any others would go back. */
export async function takeBatch(
  cloud: AwsCloud,
  { Records }: SQSEvent,
  invocation: MeteredInvocation,
): Promise<SQSBatchResponse> {
  const [message] = Records as [SQSRecord];
  const batch: Batch = JSON.parse(message.body);
  // Lambda receives the message, and deletes it.
  invocation.chargeTo(batch.crawlId, { sqsRequests: sqsRequestsFor(Buffer.byteLength(message.body)) + 1 });

  // The queue's own visibility must outlast the function. This one lets the batch come back soon after a fault.
  const { heartbeatSeconds } = cloud.deployment.tuning;
  const keepHidden = (): Promise<void> =>
    cloud.queue.hide(batch, message.receiptHandle, BEATS_OF_GRACE * heartbeatSeconds);
  await keepHidden();
  const stopHiding = startHeartbeat(cloud.clock, heartbeatSeconds, keepHidden);
  try {
    const end = await workStep(cloud, batch, invocation.deadline);
    // A batch of another version may have another shape.
    cloud.log.info('batch ended', {
      batch: batch.id,
      lane: batch.lane,
      urls: batch.tasks?.length,
      overdue: batch.overdue !== undefined,
      end,
    });
    const goingBack = end === 'lane-busy' && batch.overdue === undefined ? Records : Records.slice(1);
    return { batchItemFailures: goingBack.map(({ messageId }) => ({ itemIdentifier: messageId })) };
  } finally {
    await stopHiding();
  }
}
