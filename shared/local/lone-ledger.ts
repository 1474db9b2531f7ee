import { LRUCache } from 'lru-cache';
import type { Ledger } from '../model/ports.ts';
import { fromScratchJson, toScratchJson } from '../storage/scratch-version.ts';
import { type Staging, WORK } from './staging.ts';

const KEYS = `${WORK}ledger/`;
/** About 40 MB. A note that is forgotten costs the archive a second copy of one body. */
const MOST_NOTES = 200_000;

type Entry = [name: string, value: string | number];

/**
 * A lone process has no other to agree with, and gets no batch twice. Only an archive's notes and its counter are kept,
 * and saved for `resume`.
 */
export class LoneLedger implements Ledger {
  private readonly counters = new Map<string, number>();
  private notes?: Promise<LRUCache<string, string>>;
  private unsaved: Entry[] = [];
  private saving: Promise<void> = Promise.resolve();
  private files = 0;

  constructor(private readonly staging: Staging) {}

  recordVisit = async (): Promise<boolean> => true;
  readVisit = async (): Promise<null> => null;
  lease = async (): Promise<boolean> => true;
  release = async (): Promise<void> => {};

  async count(name: string, change: number): Promise<number> {
    await this.loaded();
    const count = (this.counters.get(name) ?? 0) + change;
    this.counters.set(name, count);
    if (change !== 0) await this.save([name, count]);
    return count;
  }

  async writeNote(name: string, text: string): Promise<void> {
    (await this.loaded()).set(name, text);
    await this.save([name, text]);
  }

  async readNote(name: string): Promise<string | null> {
    return (await this.loaded()).get(name) ?? null;
  }

  private loaded(): Promise<LRUCache<string, string>> {
    this.notes ??= this.load();
    return this.notes;
  }

  private async load(): Promise<LRUCache<string, string>> {
    const notes = new LRUCache<string, string>({ max: MOST_NOTES });
    for (; ; this.files++) {
      const saved = await this.staging.read(KEYS + this.files);
      if (!saved) return notes;
      for (const [name, value] of fromScratchJson<Entry[]>(saved)) {
        if (typeof value === 'number') this.counters.set(name, value);
        else notes.set(name, value);
      }
    }
  }

  /** Entries that come together share one file. */
  private save(entry: Entry): Promise<void> {
    if (this.unsaved.push(entry) === 1)
      this.saving = this.saving.then(() =>
        this.staging.write(KEYS + this.files++, toScratchJson(this.unsaved.splice(0))),
      );
    return this.saving;
  }
}
