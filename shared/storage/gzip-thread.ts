import { Worker } from 'node:worker_threads';
import { gzipSync } from 'node:zlib';

/** A group this large goes to the thread at once. */
const GROUP_BYTES = 1 << 19;
/** Less than this is not worth starting a thread for. */
const SMALL_BYTES = 1 << 17;

const THREAD_SOURCE = `
  const { parentPort } = process.getBuiltinModule('node:worker_threads');
  const { gzipSync } = process.getBuiltinModule('node:zlib');
  parentPort.on('message', ({ bytes, ends }) => {
    const members = ends.map((end, index) => gzipSync(bytes.subarray(ends[index - 1] ?? 0, end), { level: 1 }));
    const exact = members.map((member) => new Uint8Array(member));
    parentPort.postMessage(exact, exact.map((member) => member.buffer));
  });`;

interface Job {
  pieces: Uint8Array[];
  resolve: (member: Uint8Array) => void;
  reject: (error: unknown) => void;
}

let thread: Worker | null = null;
let waiting: Job[] = [];
let waitingBytes = 0;
const sent: Job[][] = [];

function startThread(): Worker {
  const worker = new Worker(THREAD_SOURCE, {
    eval: true,
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 2 },
  });
  worker.on('message', (members: Uint8Array[]) => {
    for (const [index, job] of sent.shift()?.entries() ?? []) job.resolve(members[index] as Uint8Array);
    if (sent.length === 0) worker.unref();
  });
  worker.on('error', (error) => {
    thread = null;
    for (const job of sent.splice(0).flat()) job.reject(error);
  });
  return worker;
}

/**
 * Makes one gzip member of `pieces`, some time after `flushGzip`. Members go to one thread in groups: handing each to
 * zlib's own pool keeps waking a thread on the very core that reads the pages.
 */
export function gzipLater(pieces: Uint8Array[]): Promise<Uint8Array> {
  const member = new Promise<Uint8Array>((resolve, reject) => waiting.push({ pieces, resolve, reject }));
  // An attempt that is abandoned never asks for its members.
  member.catch(() => {});
  for (const piece of pieces) waitingBytes += piece.length;
  if (waitingBytes >= GROUP_BYTES) flushGzip();
  return member;
}

export function flushGzip(): void {
  const [jobs, length] = [waiting, waitingBytes];
  [waiting, waitingBytes] = [[], 0];
  if (length < SMALL_BYTES) {
    for (const { pieces, resolve } of jobs) resolve(gzipSync(Buffer.concat(pieces), { level: 1 }));
    return;
  }
  const bytes = Buffer.allocUnsafeSlow(length);
  let end = 0;
  const ends = jobs.map((job) => {
    for (const piece of job.pieces.splice(0)) {
      bytes.set(piece, end);
      end += piece.length;
    }
    return end;
  });
  sent.push(jobs);
  thread ??= startThread();
  thread.ref();
  thread.postMessage({ bytes, ends }, [bytes.buffer]);
}
