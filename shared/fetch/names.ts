import { ADDRCONFIG, type LookupAddress } from 'node:dns';
import { lookup, Resolver } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { systemClock } from '../model/clock.ts';
import { LOOKUPS_AT_ONCE, LookupProcess } from './lookup-process.ts';
import { Semaphore } from './semaphore.ts';

const FRESH_MS = 60_000;
const turns = new Semaphore(LOOKUPS_AT_ONCE);

interface Lookup {
  /** Settles when the wait on our side is over, and the question goes out. */
  asked: Promise<unknown>;
  found: Promise<LookupAddress[]>;
}

async function askSystem(hostname: string): Promise<LookupAddress[]> {
  try {
    // This spares a machine without IPv6 the AAAA query, which some name servers never answer.
    return await LookupProcess.shared.lookUp(hostname, ADDRCONFIG);
  } catch (error) {
    // It also hides a host that has only addresses of the other family.
    if (!/^(ENOTFOUND|EAI_NO|EAI_ADDRFAMILY|EBUSY)/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return LookupProcess.shared.lookUp(hostname, 0).catch(async (again: NodeJS.ErrnoException) => {
      if (again.code !== 'EBUSY') throw again;
      // Lambda is reported to say EBUSY of a missing name. The name server itself tells.
      const said = await new Resolver({ timeout: 2000, tries: 1 }).resolve4(hostname).catch((fault) => fault);
      throw said.code === 'ENOTFOUND' ? said : again;
    });
  }
}

function startLookup(hostname: string, signal?: AbortSignal): Lookup {
  if (isIP(hostname) || hostname === 'localhost') {
    return { asked: Promise.resolve(), found: lookup(hostname, { all: true }) };
  }
  const asked = turns
    .enter()
    .then(() => (signal?.aborted ? Promise.reject(signal.reason) : LookupProcess.shared.started));
  const found = asked.then(() => askSystem(hostname));
  return { asked, found: found.finally(() => turns.leave()) };
}

/** A name's addresses, or none if it can't be found. */
export async function addressesOf(hostname: string): Promise<string[]> {
  // A request has its deadline to keep the process alive. A look-up alone has nothing.
  const keepAlive = setInterval(() => {}, FRESH_MS);
  const found = await startLookup(hostname).found.catch(() => []);
  clearInterval(keepAlive);
  return found.map(({ address }) => address);
}

/** The addresses of the hosts of one crawl. All who ask for a name share one look-up. */
export class Names {
  private readonly known = new Map<string, { addresses: LookupAddress[]; until: number }>();
  private readonly underWay = new Map<string, Lookup>();

  constructor(private readonly signal: AbortSignal) {}

  /** If the name was found before, a failure leaves its addresses as they were, and all of the wait is ours. */
  find(hostname: string): Lookup {
    const { addresses: earlier, until = 0 } = this.known.get(hostname) ?? {};
    if (earlier && until > systemClock.elapsed()) return { asked: Promise.resolve(), found: Promise.resolve(earlier) };
    const shared = this.underWay.get(hostname);
    if (shared) return shared;
    const started = startLookup(hostname, this.signal);
    const found = started.found
      .catch((error) => earlier ?? Promise.reject(error))
      .then((addresses) => {
        this.known.set(hostname, { addresses, until: systemClock.elapsed() + FRESH_MS });
        return addresses;
      })
      .finally(() => this.underWay.delete(hostname));
    const pending = { asked: earlier ? found : started.asked, found };
    this.underWay.set(hostname, pending);
    return pending;
  }

  /** For sockets: they connect to the very addresses that `choose` saw, so a name cannot change its mind. */
  socketLookup(choose = (addresses: LookupAddress[]): LookupAddress[] => addresses): LookupFunction {
    return (hostname, options, done) => {
      void this.find(hostname)
        .found.then(choose)
        .then(
          (all) => (options.all ? done(null, all) : done(null, all[0]?.address ?? '', all[0]?.family)),
          (error) => done(error, []),
        );
    };
  }
}
