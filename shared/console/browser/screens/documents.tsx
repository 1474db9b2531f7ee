import type { JSX } from 'preact';
import { counted } from '../../../report/wording.ts';
import { documentLayout } from '../../../report/writers/html/lists/document-layout.ts';
import { urlLink } from '../../../report/writers/html/url-link.ts';
import type { DocumentList } from '../../jobs/content.ts';
import { currentQuery, sitePath } from '../address.ts';
import { useAnswer } from '../api.ts';
import type { SiteProps } from '../context.ts';
import { type Choice, Filter, Pager, Table, TextFilter } from '../parts/lists.tsx';
import { Empty, Loaded, Title } from '../parts/states.tsx';
import { Shared } from '../parts/text.tsx';

const { columns } = documentLayout;
const ORDERS: Choice[] = [
  ['', 'Most linked'],
  ['Size', 'Largest'],
  ['Modified', 'Oldest'],
  ['Document', 'Address'],
];

export function Documents({ site: { name, current }, run, overview }: SiteProps): JSX.Element {
  const answer = useAnswer<DocumentList>(sitePath(name, 'documents', currentQuery()), { version: current?.id });
  const origin = overview.data?.origin ?? '';
  const context = { origin, link: (url: string) => urlLink(url, origin) };
  return (
    <>
      <Title
        lead={
          answer.data && (
            <span role="status">{counted(answer.data.total, 'PDF or office file', 'PDF and office files')}</span>
          )
        }
      >
        Documents
      </Title>
      <Loaded answer={answer}>
        {({ documents, total, filters }) => {
          const useful = filters.filter(({ choices }) => choices.length > 0);
          if (useful.length === 0)
            return (
              <div class="card">
                <Empty title="This run found no PDF or office file" />
              </div>
            );
          return (
            <div class="card list">
              <div class="filters">
                <TextFilter label="Find a document" />
                {useful.map(({ title, choices }) => (
                  <Filter
                    key={title}
                    name={title.toLowerCase()}
                    label={title}
                    choices={[['', 'All'], ...choices.map(([one, count]): Choice => [one, one, count])]}
                  />
                ))}
                <Filter name="sort" label="Order" choices={ORDERS} />
              </div>
              {total === 0 ? (
                <Empty title="No document matches" />
              ) : (
                <Table label="Documents" headings={columns.map(({ title, role }) => [title, role])}>
                  {documents.map((listed) => (
                    <tr key={listed.url}>
                      {columns.map(({ title, role, cell }) => (
                        <td
                          key={title}
                          class={role}
                          data-title={role === 'number' && cell(listed, context) ? title : ''}
                        >
                          <Shared block={role === 'main'} of={cell(listed, context)} />
                          {role === 'main' && (
                            <p class="marks">
                              <a href={sitePath(name, 'page', { url: listed.url, run })}>What links to it</a>
                            </p>
                          )}
                        </td>
                      ))}
                    </tr>
                  ))}
                </Table>
              )}
              <Pager shown={documents.length} total={total} />
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
