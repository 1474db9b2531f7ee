import type { ComponentChildren, JSX } from 'preact';
import { grouped } from '../../../report/wording.ts';
import type { Answer } from '../api.ts';
import { Text } from './text.tsx';

export function Title({
  children,
  lead,
  actions,
}: {
  children: ComponentChildren;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="title">
      <div>
        <h1>{children}</h1>
        {lead && <p>{lead}</p>}
      </div>
      {actions && <div class="actions">{actions}</div>}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <b>{title}</b>
      {children}
    </div>
  );
}

export function Trouble({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <p class="notice trouble" role="alert">
      {children}
    </p>
  );
}

/** Shows an answer, or else why there is none yet. `doing` is what takes the time. */
export function Loaded<Reply>({
  answer,
  doing = 'Reading the report',
  children,
}: {
  answer: Answer<Reply>;
  doing?: string;
  children(data: Reply): ComponentChildren;
}): JSX.Element {
  const { data, failure, pending } = answer;
  return (
    <>
      {failure && (
        <Trouble>
          <Text of={failure.message} />
        </Trouble>
      )}
      {data !== undefined && children(data)}
      {data === undefined && !failure && (
        <div class="empty waiting" role="status">
          <b>{pending?.total && !pending.isSearching ? 'Indexing the stored pages' : doing}…</b>
          {pending?.total ? (
            <progress aria-label="Pages read" value={pending.done} max={pending.total} />
          ) : (
            <progress aria-label={doing} />
          )}
          {pending?.total &&
            `${grouped(pending.done ?? 0)} of ${grouped(pending.total)}${pending.isSearching ? ' files' : '. This is done once for each run.'}`}
        </div>
      )}
    </>
  );
}
