import { setting, type Table } from './table.ts';
import { EXPIRES } from './table-layout.ts';

export interface ScheduleState {
  sealedSecrets?: Uint8Array | null;
  lastStarted?: { at: string; crawlId: string };
  lastSkipped?: { at: string; because: string };
  /** The crawl that the next one is compared with. */
  baseline?: { crawlId: string; hosts: string[]; complete: boolean };
}

const scheduleKey = (name: string): string => `schedule#${name}`;

/** What EventBridge Scheduler can't or must not hold about a schedule. Each note renews the item's life. */
export class ScheduleNotes {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async read(name: string): Promise<ScheduleState> {
    return (await this.#table.get(scheduleKey(name))) ?? {};
  }

  async note(name: string, news: ScheduleState): Promise<void> {
    await this.#table.update(scheduleKey(name), setting({ ...news, [EXPIRES]: this.#table.expiry() }));
  }

  async forget(name: string): Promise<void> {
    await this.#table.delete(scheduleKey(name));
  }
}
