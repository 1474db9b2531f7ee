import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isMap, isScalar } from 'yaml';
import { CensusError } from '../model/census-error.ts';
import { describeUnknownKey, findKey, isComment } from './setting-keys.ts';
import { readValue } from './setting-values.ts';
import { SettingsDocument } from './settings-document.ts';

const MOST_BYTES = 1_000_000;

const READ_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

async function readText(path: string): Promise<string> {
  // A stream, because a pipe has no size to ask for.
  const bytes = await buffer(createReadStream(path, { end: MOST_BYTES })).catch(({ code }: { code: string }) => {
    throw new CensusError(`${path}: the settings cannot be read: ${READ_FAULTS[code] ?? code}`);
  });
  if (bytes.length > MOST_BYTES) throw new CensusError(`${path}: a settings file may hold at most 1 MB`);
  return legacyHookDecode(bytes);
}

/**
 * Reads a YAML or JSON settings file into input for `parseSettings`, without defaults. Throws a `CensusError` that
 * names the file, the line and the cause. No message repeats a value, since any may be a secret.
 */
export async function readSettingsFile(path: string): Promise<Record<string, unknown>> {
  const document = new SettingsDocument(path, await readText(path));
  const { root } = document;
  if (root === null) return {};
  if (!isMap(root)) throw document.fault(root, 'settings must be keys with values, such as "urls: [example.com]"');

  const settings: Record<string, unknown> = {};
  const lines = new Map<string, number>();
  for (const pair of root.items) {
    const typed = isScalar(pair.key) ? String(pair.key.value).trim() : '';
    if (isComment(typed)) continue;
    const key = findKey(typed);
    if (!key) throw document.fault(pair.key, describeUnknownKey(typed, pair.value !== null));
    if (lines.has(key)) throw document.fault(pair.key, `${key} is already set on line ${lines.get(key)}; keep one`);
    lines.set(key, document.lineOf(pair.key));

    const value = readValue(document, key, pair.value);
    if (value !== undefined) settings[key] = value;
  }
  return settings;
}
