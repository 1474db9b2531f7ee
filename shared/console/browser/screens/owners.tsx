import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { grouped } from '../../../report/wording.ts';
import { sitePath } from '../address.ts';
import { Failure, request } from '../api.ts';
import type { SiteProps } from '../context.ts';
import { Ask, Dialog, Field, linesOf, type Values } from '../parts/forms.tsx';
import { Table } from '../parts/lists.tsx';
import { Action, tell } from '../parts/notices.tsx';
import { Empty, Title } from '../parts/states.tsx';
import { Text } from '../parts/text.tsx';

function PagesField({ patterns = [] }: { patterns?: string[] }): JSX.Element {
  return (
    <Field
      name="owners"
      label="Pages"
      help="One pattern on each line. /law/* is all under /law/, and /* the whole site. Where two owners' patterns match, the longer wins."
    >
      {(props) => (
        <textarea {...props} rows={4} placeholder="/law/*" spellcheck={false} defaultValue={patterns.join('\n')} />
      )}
    </Field>
  );
}

function NewLink({ owner, link, onClose }: { owner: string; link: string; onClose(): void }): JSX.Element {
  const isLocal = /^(localhost|127\.|\[::1\])/.test(location.host);
  async function copy(): Promise<void> {
    document.querySelector<HTMLInputElement>('dialog input')?.select();
    // Browsers have the clipboard's own interface only on https and on this machine.
    await (navigator.clipboard?.writeText(link) ?? document.execCommand('copy'));
    onClose();
    tell({ text: 'The link is copied.', tone: 'good' });
  }
  return (
    <Dialog title="Send this link" onClose={onClose}>
      <p>
        Whoever has it sees, accepts and rechecks the problems of{' '}
        <b>
          <Text of={owner} />
        </b>
        , and nothing else. It is shown only now.
      </p>
      <Field
        name="link"
        label="Link"
        help={isLocal && 'It works only on this machine. For others, start the console with --host.'}
      >
        {(props) => (
          <input {...props} type="text" readOnly value={link} onFocus={({ currentTarget }) => currentTarget.select()} />
        )}
      </Field>
      <div class="actions">
        <Action kind="primary" action={copy}>
          Copy
        </Action>
        <button type="button" class="button" onClick={onClose}>
          Close
        </button>
      </div>
    </Dialog>
  );
}

export function Owners({ site, overview }: SiteProps): JSX.Element {
  const [made, setMade] = useState<{ owner: string; link: string }>();
  const owners = Object.entries(site.owners ?? overview.data?.owners ?? {});
  const open = new Map(overview.data?.byOwner);
  const change = (body: object): Promise<unknown> => request('PATCH', sitePath(site.name), { body });
  async function save(owner: string, typed?: string): Promise<unknown> {
    if (linesOf(typed).length === 0) throw new Failure('Give at least one pattern.', 400, 'owners');
    return change({ owners: { [owner]: linesOf(typed) } });
  }
  async function add({ name = '', owners: typed }: Values): Promise<unknown> {
    if (name.trim() === '') throw new Failure('Give a name.', 400, 'name');
    if (owners.some(([owner]) => owner === name.trim()))
      throw new Failure('There is an owner of that name.', 400, 'name');
    return save(name.trim(), typed);
  }
  async function makeLink(owner: string): Promise<void> {
    const { token } = await request<{ token: string }>('POST', sitePath(site.name, 'owner-links'), { body: { owner } });
    setMade({ owner, link: `${location.origin}${sitePath(site.name, 'problems')}#token=${token}` });
  }
  const withdraw = (owner: string): Promise<void> =>
    change({ ownerLinks: { [owner]: null } }).then(() => tell({ text: `The link of ${owner} no longer works.` }));
  const adder = (
    <Ask label="Add owner" opener="primary" title="Add an owner" submit="Add" onSubmit={add}>
      <Field name="name" label="Name" help="A person or a team.">
        {(props) => <input {...props} type="text" autocomplete="off" />}
      </Field>
      <PagesField />
    </Ask>
  );
  return (
    <>
      <Title lead="Each owner has their own list of problems, and can be given a link to just that." actions={adder}>
        Owners
      </Title>
      <div class="card list">
        {owners.length === 0 ? (
          <Empty title="Nobody owns a page yet">Add an owner for each part of the site that someone else edits.</Empty>
        ) : (
          <Table
            label="Owners"
            headings={[
              ['Owner', 'main'],
              ['Open problems', 'number'],
              ['Actions', 'acts'],
            ]}
          >
            {owners.map(([owner, patterns]) => {
              const isLinked = site.linked.includes(owner);
              return (
                <tr key={owner}>
                  <td class="main">
                    <b>
                      <Text of={owner} />
                    </b>{' '}
                    {isLinked && <span class="badge good">Has a link</span>}
                    <small>
                      <Text of={patterns.join(', ')} />
                    </small>
                  </td>
                  <td class="number" data-title="Open problems">
                    {overview.data && (
                      <a href={sitePath(site.name, 'problems', { owner })}>{grouped(open.get(owner) ?? 0)}</a>
                    )}
                  </td>
                  <td class="acts">
                    <Action about={owner} action={() => (isLinked ? withdraw(owner) : makeLink(owner))}>
                      {isLinked ? 'Withdraw link' : 'Make link'}
                    </Action>
                    <Ask
                      label="Edit"
                      about={owner}
                      title={`The pages of ${owner}`}
                      submit="Save"
                      onSubmit={(typed) => save(owner, typed.owners)}
                    >
                      <PagesField patterns={patterns} />
                    </Ask>
                    <Ask
                      label="Remove"
                      about={owner}
                      title={`Remove ${owner}?`}
                      submit="Remove"
                      kind="danger"
                      onSubmit={() => change({ owners: { [owner]: null } })}
                    >
                      <p>Their link stops working, and what they accepted is open again.</p>
                    </Ask>
                  </td>
                </tr>
              );
            })}
          </Table>
        )}
        {owners.length > 0 && open.has('/') && (
          <p class="within">
            <a href={sitePath(site.name, 'problems', { owner: '/' })}>
              Problems without an owner: {grouped(open.get('/') ?? 0)}
            </a>
          </p>
        )}
      </div>
      {made && <NewLink {...made} onClose={() => setMade(undefined)} />}
    </>
  );
}
