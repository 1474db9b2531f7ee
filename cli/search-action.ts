import { localFolder, readLocalReport } from '../shared/local/report-places.ts';
import { CensusError } from '../shared/model/census-error.ts';
import { counted, grouped } from '../shared/report/wording.ts';
import { type SearchPlace, searchInSeries } from '../shared/stored/search/search.ts';
import type { Unsearched } from '../shared/stored/search/unsearched.ts';
import { withProgress } from './index-progress.ts';
import { printable, printableJson } from './printable.ts';

interface SearchFlags {
  regex?: boolean;
  source?: boolean;
  select?: string;
  json?: boolean;
}

const WRITE_LENGTH = 1 << 16;
const LIKE_A_PHONE_NUMBER = /^(?:[\s()+./-]*\d){6,}$/;

function gapLines({ reason, meaning, count, examples }: Unsearched): string[] {
  const more = count > examples.length ? [`  and ${grouped(count - examples.length)} more`] : [];
  return [
    `Not searched, or not whole: ${counted(count, 'URL')} (${reason}). ${meaning}`,
    ...examples.map((url) => `  ${url}`),
    ...more,
  ];
}

/** What a plain search can't see. */
function hint(text: string, count: number, { regex, source, select }: SearchFlags): string[] {
  if (select !== undefined || source) return [];
  if (!regex && LIKE_A_PHONE_NUMBER.test(text))
    return [
      'A number may be spelt otherwise, or stand in a tel: link. Search with --regex, and then with --source too.',
    ];
  return count === 0 || /\d{3}|@/.test(text)
    ? ['Only what a visitor reads was searched. --source looks in links and markup.']
    : [];
}

export async function printPlaces(path: string, typed: string | undefined, flags: SearchFlags): Promise<void> {
  const { regex, source, select, json } = flags;
  const text = typed ?? select;
  if (text === undefined || (typed !== undefined && select !== undefined))
    throw new CensusError('Give either a text to search for, or --select with a CSS selector.');
  await readLocalReport(path);
  let [pending, count, files, lastUrl, unsearched] = ['', 0, 0, '', [] as Unsearched[]];

  function add(place: SearchPlace): void {
    const { url, match, snippet, line } = place;
    const isFirst = url !== lastUrl;
    const shown = select === undefined ? snippet : match || snippet;
    if (json) pending += (count > 0 ? ',' : '[') + printableJson([place]).slice(1, -2);
    else pending += `${isFirst ? `${printable(url)}\n` : ''}  ${line ? `line ${line}: ` : ''}${printable(shown)}\n`;
    [count, files, lastUrl] = [count + 1, files + Number(isFirst), url];
  }
  /** `false` once nobody reads any more. */
  function flush(): Promise<boolean> {
    const written = pending;
    pending = '';
    return new Promise((resolve) => process.stdout.write(written, (error) => resolve(!error)));
  }

  const isRead = await withProgress(async (options, endProgress) => {
    const onEnd = (causes: Unsearched[]): void => void unsearched.push(...causes);
    const settings = { ...options, regex, source, select: select !== undefined, onEnd };
    for await (const places of searchInSeries(localFolder(path), text, settings)) {
      endProgress();
      for (const place of places) {
        add(place);
        if (pending.length > WRITE_LENGTH && !(await flush())) return false;
      }
    }
    if (json) pending += count > 0 ? '\n]\n' : '[]\n';
    return flush();
  });
  if (!isRead) return;
  const total = count > 0 ? `${counted(count, 'place')} in ${counted(files, 'file')}.` : 'No place was found.';
  const notes = [...(json ? [] : [total, ...hint(text, count, flags)]), ...unsearched.flatMap(gapLines)];
  for (const note of notes) process.stderr.write(`${printable(note)}\n`);
  if (count === 0) process.exitCode = 1;
}
