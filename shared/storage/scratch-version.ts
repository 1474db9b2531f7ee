import { CensusError } from '../model/census-error.ts';

/** Raise it with any change to what a spec, a part, a step or a checkpoint holds. */
const SCRATCH_VERSION = 1;

/** A crawl's scratch files were written by another version, so it can be neither finished nor reported. */
export class ScratchVersionError extends CensusError {
  constructor() {
    super('This crawl was begun by another version of sitecensus, and cannot go on. Start it again.');
  }
}

/** JSON for a scratch file. */
export function toScratchJson(value: unknown): Buffer {
  return Buffer.from(JSON.stringify({ version: SCRATCH_VERSION, value }));
}

export function fromScratchJson<Value>(json: Buffer): Value {
  const { version, value } = JSON.parse(json.toString());
  if (version !== SCRATCH_VERSION) throw new ScratchVersionError();
  return value;
}
