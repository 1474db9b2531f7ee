import type { Answer } from '../model/answer.ts';
import type { Clock } from '../model/clock.ts';
import type { Request } from './exchange.ts';
import type { HostGate } from './host-gate.ts';
import { troubleOf } from './trouble.ts';

/** Stands for a request whose two tries both timed out. */
export const SILENCE: Answer = { fault: 'timeout', head: null };

type Send = (request: Request, signal: AbortSignal, timeoutMs: number) => Promise<Answer>;

/**
 * Sends a request, and again at half time if the host is still silent and has a connection to spare. So a host that
 * never answers costs one time-out and not two.
 */
export async function withSecondTry(
  request: Request,
  gate: HostGate,
  { clock, timeoutMs }: { clock: Clock; timeoutMs: number },
  send: Send,
): Promise<Answer> {
  const settled = new AbortController();
  let hasHead = false;
  const need: Request['need'] = (head, start) => {
    hasHead = true;
    return request.need(head, start);
  };
  const first = send({ ...request, need }, settled.signal, timeoutMs);

  async function tryAgain(): Promise<Answer> {
    if (hasHead || !gate.slots.tryToEnter()) return first;
    try {
      await gate.turn();
      const second = await send(request, settled.signal, timeoutMs / 2);
      if (troubleOf(second) === null) return second;
      const answer = await first;
      return isSilent(second) && isSilent(answer) ? SILENCE : answer;
    } finally {
      gate.slots.leave();
    }
  }

  const both = clock.sleep(timeoutMs / 2, settled.signal).then(tryAgain, () => first);
  try {
    return await Promise.race([both, first.then((answer) => (isSilent(answer) ? both : answer))]);
  } finally {
    settled.abort(null);
  }
}

const isSilent = ({ fault, head }: Answer): boolean => fault === 'timeout' && head === null;
