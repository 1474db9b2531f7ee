import { hash } from 'node:crypto';
import type { Request } from '../fetch/exchange.ts';
import type { KeptReplies } from '../fetch/sender.ts';
import { troubleOf } from '../fetch/trouble.ts';
import type { CookieVault } from '../model/ports.ts';

/** Keeps redirects and the replies to HEADs for the next worker of the same batch. A reply may hold a secret, so they are in the vault. */
export function keptReplies(vault: CookieVault, batchId: number): KeptReplies {
  const keyOf = ({ method, url, headers }: Request): string =>
    `reply-${batchId}-${hash('sha256', JSON.stringify([method, url, headers]))}`;
  return {
    async read(request) {
      const head = await vault.read(keyOf(request));
      return head ? { fault: null, head: JSON.parse(head), body: Buffer.alloc(0) } : null;
    },
    async keep(request, answer) {
      if (answer.fault !== null) return false;
      const isRedirect = answer.head.status >= 300 && answer.head.status < 400 && troubleOf(answer) === null;
      if (!isRedirect && request.method !== 'HEAD') return false;
      await vault.write(keyOf(request), JSON.stringify(answer.head));
      return true;
    },
  };
}
