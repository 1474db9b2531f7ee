import type { JSX } from 'preact';
import { size } from '../../../report/wording.ts';
import type { Answer } from '../../reports.ts';
import type { Offer } from '../../routes/content-routes.ts';
import { sitePath } from '../address.ts';
import { request, useAnswer } from '../api.ts';
import type { SiteProps } from '../context.ts';
import { Table } from '../parts/lists.tsx';
import { Action, tell } from '../parts/notices.tsx';
import { Loaded, Title } from '../parts/states.tsx';
import { Text } from '../parts/text.tsx';

/** By a report's file, or by the ending of an export. */
const FEATURED: Record<string, [name: string, what: string]> = {
  'report.html': ['The report as one page', 'It opens in any browser, without the console.'],
  '.xlsx': ['Excel workbook', 'Problems, advice, documents and every URL, each on a sheet.'],
  '.sqlite': ['SQLite database', 'The same, and every link.'],
  '.xml': ['Sitemap', 'The pages that search engines may list.'],
  '.wacz': ['Web archive', 'The stored pages, to replay in ReplayWeb.page.'],
};

export function Exports({ site: { name, current }, run }: SiteProps): JSX.Element {
  const answer = useAnswer<Answer<'files'>>(sitePath(name, 'files', { run }), { version: current?.id });
  async function download(file: string): Promise<void> {
    const { links, notes } = await request<Offer>('GET', sitePath(name, 'download', { file, run }));
    for (const href of links) Object.assign(document.createElement('a'), { href, download: '' }).click();
    if (notes.length > 0) tell({ text: notes.join(' '), tone: 'warn' });
  }
  const row = (file: string, bytes?: number): JSX.Element => {
    const [title = file, what] = FEATURED[file] ?? [];
    return (
      <tr key={file}>
        <td class="main">
          {what ? (
            <b>{title}</b>
          ) : (
            <code>
              <Text of={title} />
            </code>
          )}
          {what && <small>{what}</small>}
        </td>
        <td class="number">{bytes !== undefined && size(bytes)}</td>
        <td class="acts">
          <Action busy="Preparing…" about={title} action={() => download(file)}>
            Download
          </Action>
        </td>
      </tr>
    );
  };
  const table = (label: string, rows: JSX.Element[]): JSX.Element => (
    <div class="card list">
      <Table
        label={label}
        headings={[
          ['File', 'main'],
          ['Size', 'number'],
          ['Actions', 'acts'],
        ]}
      >
        {rows}
      </Table>
    </div>
  );
  return (
    <>
      <Title lead="Each shows the run as it ended, without what was accepted or fixed since.">Exports</Title>
      <Loaded answer={answer}>
        {({ files, endings }) => (
          <>
            {table('Exports', [
              ...files.filter((file) => file.name in FEATURED).map((file) => row(file.name, file.bytes)),
              ...endings.map((ending) => row(ending)),
            ])}
            <h2>The report's other files</h2>
            {table(
              'Files',
              files.filter((file) => !(file.name in FEATURED)).map((file) => row(file.name, file.bytes)),
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
