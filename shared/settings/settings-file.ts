import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isMap, LineCounter, type YAMLMap } from 'yaml';
import { CensusError } from '../model/census-error.ts';
import { readFields } from './setting-values.ts';
import { settingsSchema } from './settings.ts';
import { parseDocument, Refusal, refuse, TOO_DEEP } from './settings-document.ts';

const MOST_BYTES = 1_000_000;

export const READ_FAULTS: Record<string, string> = {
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
  const source = await readText(path);
  const lines = new LineCounter();
  try {
    const root = parseDocument(source, lines);
    if (root && !isMap(root)) refuse(root, 'settings must be keys with values, such as "urls: [example.com]"');
    return root ? readFields(settingsSchema, root as YAMLMap.Parsed) : {};
  } catch (error) {
    // The parser runs out of stack before we can count the levels.
    if (error instanceof RangeError) throw new CensusError(`${path}: ${TOO_DEEP}`);
    if (!(error instanceof Refusal)) throw error;
    const earlier = error.earlier === undefined ? '' : ` on line ${lines.linePos(error.earlier).line}; keep one`;
    throw new CensusError(`${path}, line ${lines.linePos(error.offset).line}: ${error.message}${earlier}`);
  }
}
