import { createReadStream } from 'node:fs';
import { relative, sep } from 'node:path';
import { CensusError } from '../model/census-error.ts';
import { ListError, type ListInput, MOST_LIST_BYTES } from '../read/list/list-input.ts';
import { type Check, type CheckSettings, parseCheck } from '../read/list/parse-check.ts';
import { readList } from '../read/list/read-list.ts';
import type { Secrets } from '../settings/settings.ts';
import { READ_FAULTS } from '../settings/settings-file.ts';
import type { LocalSpec } from './local-run.ts';
import { type GivenAgain, secretsGivenAgain } from './resume-secrets.ts';

/** A file's path, `-` for standard input, the rows themselves, or a list as the API takes it. */
export type ListSource = string | NonNullable<ListInput['rows']> | ListInput;

/** Stops soon after the limit, since a pipe may never end. */
async function bytesOf(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > MOST_LIST_BYTES) break;
  }
  return Buffer.concat(chunks);
}

export async function loadList(source: ListSource): Promise<ListInput> {
  if (typeof source !== 'string') return Array.isArray(source) ? { rows: source } : source;
  if (/^https?:\/\//i.test(source))
    throw new CensusError('check takes a file that lists URLs, or - for standard input. To start at a URL, use crawl.');
  const list = source === '-' ? {} : { file: relative('', source).replaceAll(sep, '/') || '.' };
  const bytes = await bytesOf(source === '-' ? process.stdin : createReadStream(source)).catch(({ code }) => {
    throw new ListError({ file: source }, `the list cannot be read: ${READ_FAULTS[code] ?? code}`);
  });
  return { ...list, ...readList(list, bytes) };
}

export async function loadCheck(source: ListSource, input: CheckSettings): Promise<Check> {
  return parseCheck(await loadList(source), input);
}

/** The secrets to go on with a check. Those in its rows are never saved, so the list is read again if it had any. */
export async function secretsOfCheck(
  spec: LocalSpec,
  source: ListSource | undefined,
  { urls: _, ...given }: GivenAgain,
): Promise<Secrets> {
  const { needs, list, settings } = spec;
  const secrets = secretsGivenAgain({ ...spec, needs: { ...needs, logins: [], params: [] } }, given);
  if (needs.logins.length + needs.params.length === 0) return secrets;
  const input = { dropParams: settings.dropParams, baseUrl: list?.baseUrl, headers: given.headers };
  const again = source ? await loadCheck(source, input) : await loadCheck(list?.file ?? [], input).catch(() => null);
  const isSame = again && JSON.stringify(again.list.rows) === JSON.stringify(list?.rows);
  if (!isSame || !needs.logins.every((origin) => origin in again.secrets.logins))
    throw new CensusError('The list held passwords or secret parameters. Give it again, unchanged, after the folder.');
  return { ...secrets, logins: again.secrets.logins, params: again.secrets.params };
}
