import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { grouped } from '../../../report/wording.ts';
import { currentQuery, go, narrowedTo } from '../address.ts';

export const ROWS = 50;
const TYPING_MS = 250;

export type Choice = [value: string, label: string, count?: number];

/** A filter, whose choice is kept in the address under `name`. */
export function Filter({ name, label, choices }: { name: string; label: string; choices: Choice[] }): JSX.Element {
  const chosen = currentQuery()[name] ?? '';
  const all: Choice[] = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen, 0]];
  return (
    <label>
      {label}
      <select
        aria-label={label}
        value={chosen}
        onChange={({ currentTarget }) => go(narrowedTo({ [name]: currentTarget.value }))}
      >
        {all.map(([value, text, count]) => (
          <option key={value} value={value}>
            {count === undefined ? text : `${text} (${grouped(count)})`}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Narrows a list as one types. */
export function TextFilter({ label }: { label: string }): JSX.Element {
  const [box, timer] = [useRef<HTMLInputElement>(null), useRef<ReturnType<typeof setTimeout>>(undefined)];
  const { q = '' } = currentQuery();
  useEffect(() => {
    if (box.current && box.current.value !== q && timer.current === undefined) box.current.value = q;
  }, [q]);
  useEffect(() => () => clearTimeout(timer.current), []);
  function onInput(): void {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      timer.current = undefined;
      go(narrowedTo({ q: box.current?.value }), { replace: 'q' in currentQuery() });
    }, TYPING_MS);
  }
  return (
    <input
      ref={box}
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={label}
      defaultValue={q}
      spellcheck={false}
      onInput={onInput}
    />
  );
}

/** `total` is absent if it is only known whether there are more. */
export function Pager({
  shown,
  total,
  hasMore,
}: {
  shown: number;
  total?: number;
  hasMore?: boolean;
}): JSX.Element | null {
  const offset = Number(currentQuery().offset) || 0;
  const hasNext = hasMore ?? offset + shown < (total ?? 0);
  if (offset === 0 && !hasNext) return null;
  const link = (to: number, label: string): JSX.Element => (
    <a class="button" href={narrowedTo({ offset: Math.max(0, to) })} onClick={() => scrollTo(0, 0)}>
      {label}
    </a>
  );
  return (
    <div class="list-end">
      <output>
        {shown > 0 &&
          `${grouped(offset + 1)} to ${grouped(offset + shown)}${total === undefined ? '' : ` of ${grouped(total)}`}`}
      </output>
      {offset > 0 && link(offset - ROWS, 'Previous')}
      {hasNext && link(offset + ROWS, 'Next')}
    </div>
  );
}

export type Heading = [title: string, role: 'main' | 'label' | 'number' | 'acts'];

export function Table({
  label,
  headings,
  children,
}: {
  label: string;
  headings: Heading[];
  children: ComponentChildren;
}): JSX.Element {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {headings.map(([title, role]) => (
            <th key={title} scope="col" class={role}>
              <span class={role === 'acts' ? 'unseen' : undefined}>{title}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
