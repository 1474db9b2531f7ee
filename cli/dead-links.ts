import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import type { Finding } from '../shared/model/finding.ts';
import type { ChangeRow, StoredReport } from '../shared/report/report-format.ts';

const SHOWN = 5;
const BYTES_A_READ = 1 << 18;

/** The files may be huge, so each is read only as far as it is needed. */
function* rowsOf<Row>(path: string): Generator<Row> {
  const [file, bytes, decoder] = [openSync(path, 'r'), Buffer.alloc(BYTES_A_READ), new StringDecoder()];
  try {
    let rest = '';
    for (let length = readSync(file, bytes); length > 0; length = readSync(file, bytes)) {
      const lines = (rest + decoder.write(bytes.subarray(0, length))).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines) yield JSON.parse(line);
    }
  } finally {
    closeSync(file);
  }
}

function firstNewlyDead(folder: string, wanted: number): string[] {
  const urls: string[] = [];
  for (const { change, url } of wanted > 0 ? rowsOf<ChangeRow>(join(folder, 'changes.jsonl')) : []) {
    if (change === 'newlyDead' && urls.push(url) === wanted) break;
  }
  return urls;
}

function placeLines({ url, page, file, line, status, reason, fix }: Finding): string[] {
  return [
    `  ${url} (${reason === 'http-error' ? status : reason})`,
    `    ${file ? `in ${file}:${line}` : `on ${page}, line ${line}`}${fix ? `; did you mean ${fix}` : ''}`,
  ];
}

/** Paragraphs that name a few dead links, new ones first. `folder` holds the report's files. */
export function deadLinkLines({ counts, changes }: StoredReport, folder: string): string[][] {
  const [dead, newlyDead] = [counts.dead + counts.externalDead, changes?.newlyDead ?? 0];
  const fresh = firstNewlyDead(folder, Math.min(SHOWN, newlyDead));
  const wanted = Math.min(SHOWN, dead);
  const places = new Map<string, Finding>();
  const others: Finding[] = [];
  for (const row of wanted > 0 ? rowsOf<Finding>(join(folder, 'problems.jsonl')) : []) {
    if (row.type !== 'dead' || places.has(row.url)) continue;
    if (!fresh.includes(row.url)) {
      if (fresh.length + others.length >= wanted) continue;
      others.push(row);
    }
    if (places.set(row.url, row).size === wanted) break;
  }

  const paragraph = (name: string, isAll: boolean, lines: string[]): string[] =>
    lines.length === 0 ? [] : [`${isAll ? name : `The first ${name.toLowerCase()}`} links:`, ...lines];
  // Only a redirect leads to some, and those have no place.
  const freshLines = fresh.flatMap((url) => (places.has(url) ? placeLines(places.get(url) as Finding) : `  ${url}`));
  return [
    paragraph('Newly dead', fresh.length === newlyDead, freshLines),
    paragraph(newlyDead > 0 ? 'Known dead' : 'Dead', others.length === dead - newlyDead, others.flatMap(placeLines)),
  ];
}
