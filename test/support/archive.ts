import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { findArchivedFile, localFolder } from '../../shared/index.ts';

/** A file that only the archive holds, or `null`. */
export async function archivedBody({ folder }, url) {
  const file = await findArchivedFile(localFolder(folder), url);
  return file && Buffer.concat(await Readable.from(file.body).toArray());
}

/** The records of a WARC's text, each taken by its `Content-Length`. */
export function recordsIn(warc: string) {
  const records = [];
  for (let at = 0; at < warc.length; ) {
    const start = warc.indexOf('\r\n\r\n', at) + 4;
    const [version, ...lines] = warc.slice(at, start - 4).split('\r\n');
    const fields = Object.fromEntries(lines.map((line) => line.replace('WARC-', '').split(/: (.*)/)));
    const end = start + Number(fields['Content-Length']);
    if (version !== 'WARC/1.1' || !warc.startsWith('\r\n\r\n', end)) throw new Error(`no record at ${at}`);
    records.push({ ...fields, block: warc.slice(start, end) });
    at = end + 4;
  }
  return records;
}

/** The rows of `not-archived.csv`, sorted, with the site's URLs as paths. */
export const lacksOf = ({ folder }, { origin }) =>
  readFileSync(join(folder, 'not-archived.csv'), 'utf8').replaceAll(origin, '').split('\r\n').slice(1, -1).sort();
