import { REPORTS } from '../shared/local/report-places.ts';
import { RunFolders } from '../shared/local/service/run-folders.ts';
import { crawlSchema } from '../shared/service/crawl-record.ts';
import { printableJson } from './printable.ts';
import { inColumns } from './remote/columns.ts';

/** Lists the reports on this machine. Other commands take a report's folder, so that stands in place of its id. */
export async function list(flags: { limit: number; json?: boolean }): Promise<void> {
  const runs = [...(await new RunFolders().scan()).values()].slice(0, flags.limit);
  if (flags.json)
    return console.log(
      printableJson(runs.map(({ path, record }) => ({ ...crawlSchema.parse(record), location: path }))),
    );
  if (runs.length === 0) return console.log(`There are no reports under ./${REPORTS}.`);
  const rows = runs.map(({ path, record: { state, startedAt, progress, url } }) => {
    return [path, state, startedAt.replace(/\.\d+/, ''), progress.done, progress.dead, url];
  });
  console.log(inColumns([['REPORT', 'STATE', 'STARTED', 'URLS', 'DEAD', 'START URL'], ...rows]));
}
