import { InvokeCommand, LambdaClient } from '@aws-sdk/client-lambda';
import { Semaphore } from '../fetch/semaphore.ts';
import { ReplayRenderer } from '../render/replay.ts';
import { clientConfig } from './client-config.ts';
import type { AwsCloud } from './connect.ts';
import { RENDER_FUNCTION } from './stack-deployment.ts';

const CALLS_AT_ONCE = 2;
/** The function runs on x86, and the meter's seconds are priced as arm64's. */
const X86_PRICE_RATIO = 1.25;

/** Lets a function that fetches render pages, if the stack has a function for that. */
export function withRenderer(cloud: AwsCloud): AwsCloud {
  const { meter, clock, deployment } = cloud;
  if (deployment.renderFunction === undefined) return cloud;
  // The socket is silent for as long as the function runs.
  const client = meter.watch('lambda', new LambdaClient(clientConfig(1000 * (RENDER_FUNCTION.seconds + 10))));
  const calls = new Semaphore(CALLS_AT_ONCE);

  async function play(round: string, abortSignal: AbortSignal): Promise<string> {
    await calls.enter();
    const began = clock.now();
    try {
      abortSignal.throwIfAborted();
      const call = new InvokeCommand({ FunctionName: deployment.renderFunction, Payload: JSON.stringify({ round }) });
      const { Payload, FunctionError } = await client.send(call, { abortSignal });
      const text = Payload?.transformToString() ?? '';
      if (FunctionError) throw new Error(`The render function failed: ${text.slice(0, 500)}`);
      return JSON.parse(text).reply;
    } finally {
      calls.leave();
      const gigabytes = (X86_PRICE_RATIO * RENDER_FUNCTION.megabytes) / 1024;
      meter.add({ lambdaGbSeconds: (gigabytes * (clock.now() - began)) / 1000 });
    }
  }
  return { ...cloud, renderer: new ReplayRenderer(play) };
}
