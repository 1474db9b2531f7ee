import type { JSX } from 'preact';
import type { Field as Option } from '../../settings-form.ts';
import { Failure } from '../api.ts';
import { Field, linesOf } from './forms.tsx';

/** A setting as its field shows it. A secret is never shown. */
export function textOf({ kind, initial, isSecret }: Option, value: unknown): string {
  if (isSecret) return '';
  if (kind === 'switch') return (value ?? initial) ? 'on' : '';
  if (kind === 'choice') return String(value ?? initial ?? '');
  return Array.isArray(value) ? value.join(kind === 'list' ? '\n' : ',') : String(value ?? '');
}

/** What was typed, as the setting's value. `null` gives it its default back. */
export function settingOf({ key, kind, choices }: Option, typed: string): unknown {
  if (kind === 'switch') return typed === 'on';
  if (typed.trim() === '') return null;
  if (kind === 'list') return linesOf(typed);
  if (choices.includes(typed.trim())) return typed.trim();
  if (kind === 'number' && !/^\s*\d*\.?\d+\s*$/.test(typed))
    throw new Failure('Give a plain number, such as 30.', 400, key);
  if (kind === 'number') return Number(typed);
  if (kind !== 'headers') return typed;
  const pairs = linesOf(typed).map((line) => /^([^:]+?)\s*:\s*(.*)$/.exec(line)?.slice(1));
  if (pairs.includes(undefined)) throw new Failure('Write each header as Name: value.', 400, key);
  return Object.fromEntries(pairs as string[][]);
}

export function OptionField({
  option,
  value,
  isSaved,
}: {
  option: Option;
  value: unknown;
  isSaved?: boolean;
}): JSX.Element {
  const { key, label, help, kind, choices, initial, isSecret } = option;
  const text = textOf(option, value);
  const onEachLine = kind === 'list' || kind === 'headers';
  const placeholder = isSaved ? 'Saved, and never shown' : kind === 'headers' ? 'Name: value' : String(initial ?? '');
  return (
    <Field name={key} label={label} help={onEachLine ? `${help} One on each line.` : help} class={kind}>
      {(props) => {
        if (kind === 'switch') return <input {...props} type="checkbox" defaultChecked={text === 'on'} />;
        if (onEachLine)
          return (
            <textarea
              {...props}
              rows={2}
              defaultValue={text}
              placeholder={placeholder}
              spellcheck={false}
              autocomplete="off"
            />
          );
        if (kind === 'choice') {
          return (
            <select {...props}>
              {initial === undefined && <option value="">default</option>}
              {choices.map((choice) => (
                <option key={choice} selected={choice === text}>
                  {choice}
                </option>
              ))}
            </select>
          );
        }
        if (isSecret && key !== 'user')
          return <input {...props} type="password" placeholder={placeholder} autocomplete="new-password" />;
        return (
          <input
            {...props}
            type="text"
            inputMode={kind === 'number' && choices.length === 0 ? 'decimal' : undefined}
            defaultValue={text}
            placeholder={placeholder}
            spellcheck={false}
            autocomplete="off"
          />
        );
      }}
    </Field>
  );
}
