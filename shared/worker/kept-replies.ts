import { hash } from 'node:crypto';
import type { Request } from '../fetch/exchange.ts';
import type { KeptReplies } from '../fetch/fetcher.ts';
import type { CookieVault } from '../model/ports.ts';

/** For the next worker of the same batch. A reply may hold a secret, so they are in the vault. */
export function keptReplies(vault: CookieVault, batchId: number): KeptReplies {
  const keyOf = ({ method, url, headers }: Request): string =>
    `reply-${batchId}-${hash('sha256', JSON.stringify([method, url, headers]))}`;
  return {
    read: async (request) => JSON.parse((await vault.read(keyOf(request))) ?? 'null'),
    write: (request, head) => vault.write(keyOf(request), JSON.stringify(head)),
  };
}
