import type { JSX } from 'preact';
import { shortUrl } from '../../../report/writers/html/url-link.ts';
import { sitePath } from '../address.ts';
import type { SiteProps } from '../context.ts';
import { Table } from '../parts/lists.tsx';
import { Action } from '../parts/notices.tsx';
import { acceptanceInWords, unaccept } from '../parts/problem.tsx';
import { Empty, Title } from '../parts/states.tsx';
import { Text, Url } from '../parts/text.tsx';

/** All of a site's acceptances, also those that have run out or whose problem is gone. */
export function Accepted({ site: { name, accept, url }, overview }: SiteProps): JSX.Element {
  const origin = overview.data?.origin ?? URL.parse(url)?.origin ?? '';
  const today = new Date().toISOString().slice(0, 10);
  return (
    <>
      <Title lead="These are still checked, but fail no run, whoever starts it.">Accepted</Title>
      <div class="card list">
        {accept.length === 0 ? (
          <Empty title="Nothing is accepted">
            <p>
              Choose Accept beside one of <a href={sitePath(name, 'problems')}>the problems</a> that you will not fix.
            </p>
          </Empty>
        ) : (
          <Table
            label="Accepted"
            headings={[
              ['Link', 'main'],
              ['Actions', 'acts'],
            ]}
          >
            {accept.toReversed().map((entry) => (
              <tr key={JSON.stringify(entry)}>
                <td class="main">
                  <p class="target">
                    <Url url={entry.url} origin={origin} />{' '}
                    {(entry.until ?? today) < today && <span class="badge warn">Ran out</span>}
                  </p>
                  {entry.page && (
                    <p class="place">
                      on <Url url={entry.page} origin={origin} />
                    </p>
                  )}
                  <p class="detail">
                    <Text of={entry.reason ?? ''} />
                  </p>
                  <small>
                    <Text of={`Accepted ${acceptanceInWords(entry)}`} />
                  </small>
                </td>
                <td class="acts">
                  <Action about={shortUrl(entry.url, origin)} action={() => unaccept(name, [entry])}>
                    Reopen
                  </Action>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </div>
    </>
  );
}
