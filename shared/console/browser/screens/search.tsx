import type { JSX } from 'preact';
import { counted } from '../../../report/wording.ts';
import type { SearchResult } from '../../jobs/content.ts';
import type { Snippet } from '../../jobs/snippets.ts';
import { currentQuery, go, sitePath } from '../address.ts';
import { useAnswer } from '../api.ts';
import type { SiteProps } from '../context.ts';
import { Field, Form } from '../parts/forms.tsx';
import { Pager, Table } from '../parts/lists.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { Text, Url } from '../parts/text.tsx';

const WAYS = {
  '': 'Text that visitors read',
  source: 'Links and markup',
  regex: 'Text, by regular expression',
  select: 'CSS selector',
};

function Marked({ snippet: { text, matches, line } }: { snippet: Snippet }): JSX.Element {
  const patterns = matches
    .filter((match) => match !== '' && text.includes(match))
    .sort((a, b) => b.length - a.length)
    .map((match) => match.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  const parts = patterns.length > 0 ? text.split(new RegExp(`(${patterns.join('|')})`)) : [text];
  return (
    <p class="snippet" dir="auto">
      {line && <span class="line">line {line} </span>}
      {parts.map((part, at) =>
        at % 2 === 0 ? (
          <Text key={at} of={part} />
        ) : (
          <mark key={at}>
            <Text of={part} />
          </mark>
        ),
      )}
    </p>
  );
}

export function Search({ site: { name, current }, run, overview }: SiteProps): JSX.Element {
  const { q = '', how = '', offset } = currentQuery();
  const answer = useAnswer<SearchResult>(q ? sitePath(name, 'search', { q, how, offset, run }) : null, {
    version: current?.id,
  });
  const origin = overview.data?.origin ?? '';
  return (
    <>
      <Title lead="Find a name, a phone number or an old address in the stored pages and documents.">Search</Title>
      <Form
        key={`${how} ${q}`}
        class="ask"
        submit="Search"
        onSubmit={async (typed) => go(sitePath(name, 'search', { ...typed, run }))}
      >
        <Field name="q" label="Search for">
          {(props) => <input {...props} type="search" defaultValue={q} aria-keyshortcuts="/" />}
        </Field>
        <Field name="how" label="In" class="short">
          {(props) => (
            <select {...props}>
              {Object.entries(WAYS).map(([value, label]) => (
                <option key={value} value={value} selected={value === how}>
                  {label}
                </option>
              ))}
            </select>
          )}
        </Field>
      </Form>
      {q && (
        <Loaded answer={answer} doing="Searching">
          {({ files, hasMore, unsearched }) => (
            <>
              <div class="card list">
                {files.length === 0 ? (
                  <Empty title="No place was found">
                    {how === '' && 'Only what a visitor reads was searched. “Links and markup” looks further.'}
                  </Empty>
                ) : (
                  <Table
                    label="Places found"
                    headings={[
                      ['Page or document', 'main'],
                      ['Places', 'number'],
                    ]}
                  >
                    {files.map(({ url, total, snippets }, index) => (
                      <tr key={index}>
                        <td class="main">
                          <Url url={url} origin={origin} to={sitePath(name, 'page', { url, run })} />
                          {snippets.map((snippet, at) => (
                            <Marked key={at} snippet={snippet} />
                          ))}
                        </td>
                        <td class="number" data-title="Places">
                          {total}
                        </td>
                      </tr>
                    ))}
                  </Table>
                )}
                <Pager shown={files.length} hasMore={hasMore} />
              </div>
              <ul class="notes">
                {unsearched.map(({ reason, meaning, count, examples: [example = ''] }) => (
                  <li key={reason}>
                    Not searched, or not whole: {counted(count, 'URL')}, such as <Url url={example} origin={origin} />.{' '}
                    {meaning}
                  </li>
                ))}
              </ul>
            </>
          )}
        </Loaded>
      )}
    </>
  );
}
