import type { NodeHttpHandlerOptions } from '@smithy/types';

/** For every AWS client. The SDK's own defaults give up after three tries, and wait for ever on a silent socket. */
export function clientConfig(socketTimeout = 60_000): { maxAttempts: number; requestHandler: NodeHttpHandlerOptions } {
  return { maxAttempts: 10, requestHandler: { connectionTimeout: 10_000, socketTimeout } };
}
