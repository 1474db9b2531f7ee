import { setImmediate as nextTurn } from 'node:timers/promises';
import { systemClock } from '../../shared/model/clock.ts';
import { MemoryLedger } from '../support/memory-ledger.ts';

export class Killed extends Error {}

const SIDE_EFFECTS = ['write', 'create', 'join', 'remove', 'send', 'recordVisit', 'lease', 'release', 'count'];

/** Storage as a cloud has it, in memory. `onOverwrite` takes the condition out of `create`, and is told what that costs. */
export function memoryCloud({ onOverwrite = null } = {}) {
  const objects = new Map();
  const store = {
    read: async (key, range) => objects.get(key)?.subarray(range?.start, range?.end) ?? null,
    write: async (key, body) => void objects.set(key, Buffer.from(body)),
    async create(key, body) {
      if (objects.has(key) && !onOverwrite) return false;
      if (objects.has(key) && !objects.get(key).equals(body)) onOverwrite(key);
      objects.set(key, Buffer.from(body));
      return true;
    },
    join: async (key, pieces) => void objects.set(key, Buffer.concat(pieces.map((piece) => objects.get(piece)))),
    list: async (prefix) => [...objects.keys()].filter((key) => key.startsWith(prefix)).sort(),
    remove: async (keys) => void keys.map((key) => objects.delete(key)),
  };
  const messages = [];
  const queue = { send: async (batches) => void messages.push(...structuredClone(batches)) };
  // Time passes only as the simulation says.
  const clock = { ...systemClock, time: Date.now(), now: () => clock.time };
  return { objects, messages, store, queue, clock, ledger: new MemoryLedger(clock) };
}

/** One object for each attempt, as in S3. */
function archiveOn(store) {
  return {
    async append(records, commit) {
      const file = `${crypto.randomUUID()}.warc.gz`;
      await store.write(`out/pages/${file}`, records);
      const isCommitted = await commit({ file, offset: 0 });
      if (!isCommitted) await store.remove([`out/pages/${file}`]);
      return isCommitted;
    },
    async trim(lengths) {
      const files = (await store.list('out/pages/')).filter((key) => key.endsWith('.warc.gz'));
      await store.remove(files.filter((key) => !lengths.has(key.slice('out/pages/'.length))));
    },
  };
}

/**
 * The cloud as one process sees it. `dies(point)` is asked before and after each side effect; once it says yes, the
 * process can do nothing more, and its leases run out.
 */
export function processOn(cloud, tuning, { random, dies, hasLapsingLeases }) {
  const leases = new Map();
  let isDead = false;
  async function pass(point) {
    for (let turns = random.below(3); turns > 0; turns--) await nextTurn();
    if (!isDead && point && dies(point)) {
      isDead = true;
      for (const [name, owner] of leases) await cloud.ledger.release(name, owner);
    }
    if (isDead) throw new Killed();
  }
  const mortal = (port) =>
    new Proxy(port, {
      get:
        (_, method) =>
        async (...args) => {
          await pass(SIDE_EFFECTS.includes(method) && `before ${method}`);
          if (method === 'lease') leases.set(args[0], args[1]);
          const result = await port[method](...args);
          await pass(SIDE_EFFECTS.includes(method) && `after ${method}`);
          return result || (method === 'lease' && hasLapsingLeases) || result;
        },
    });
  const store = mortal(cloud.store);
  const ports = { store, queue: mortal(cloud.queue), ledger: mortal(cloud.ledger), archive: archiveOn(store) };
  return { ...ports, workPrefix: 'work/', reportPrefix: 'out/', clock: cloud.clock, tuning };
}
