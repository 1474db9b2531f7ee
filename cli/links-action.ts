import type { UrlRow } from '../shared/format/row-format.ts';
import { localFolder, readLocalReport } from '../shared/local/report-places.ts';
import { counted } from '../shared/report/wording.ts';
import { findStoredLinks } from '../shared/stored/links.ts';
import { withProgress } from './index-progress.ts';
import { printable, printableJson } from './printable.ts';

function describeRow({ url, outcome, status, reason, finalUrl, redirectsTo }: UrlRow): string {
  if (outcome === 'ok') return url;
  const why = outcome === 'redirect' ? `to ${finalUrl ?? redirectsTo}` : reason === 'http-error' ? status : reason;
  return `${url}  (${outcome} ${why})`;
}

export async function printLinks(path: string, typed: string, flags: { json?: boolean }): Promise<void> {
  await readLocalReport(path);
  const { row, from, to, redirectedFrom, notes } = await withProgress((options) =>
    findStoredLinks(localFolder(path), typed, options),
  );
  const list = (title: string, lines: string[]): string[] => [
    '',
    title + (lines.length > 0 ? ':' : '.'),
    ...lines.map((line) => `  ${line}`),
  ];
  const lines = (): string[] => [
    describeRow(row),
    ...list(`Linked from ${counted(from.length, 'URL')}`, from),
    ...(redirectedFrom.length > 0
      ? list(`Redirected from ${counted(redirectedFrom.length, 'URL')}`, redirectedFrom)
      : []),
    ...list(`Links to ${counted(to.length, 'URL')}`, to.map(describeRow)),
  ];
  const json = { from, to: to.map(({ url }) => url) };
  process.stdout.write(`${flags.json ? printableJson(json) : lines().map(printable).join('\n')}\n`);
  for (const note of notes) process.stderr.write(`${note}\n`);
}
