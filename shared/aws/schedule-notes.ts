import type { Cloud } from '../service/ports.ts';
import type { Table } from './table.ts';
import { EXPIRES } from './table-layout.ts';

const keyOf = (name: string): string => `schedule#${name}`;

/** One item for each schedule. Each note renews the item's life. */
export function scheduleNotes(table: Table): Cloud['scheduleNotes'] {
  return {
    read: async (name) => (await table.get(keyOf(name))) ?? {},
    note: async (name, news) => void (await table.set(keyOf(name), { ...news, [EXPIRES]: table.expiry() })),
    forget: async (name) => void (await table.delete(keyOf(name))),
  };
}
