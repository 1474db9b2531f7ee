import type { JSX } from 'preact';
import type { Difference } from '../../../stored/diff/diff.ts';
import { Text } from './text.tsx';

const MOST_PASSAGES = 20;

const wordsOf = (text: string): string[] => text.match(/\s+|[\p{L}\p{M}\p{N}]+|./gsu) ?? [];

/** Marks what lies between the start and the end that a passage's two sides share. */
function Side({ text, other, Mark }: { text: string; other: string; Mark: 'del' | 'ins' }): JSX.Element | null {
  if (text === '') return null;
  const [own, theirs] = [wordsOf(text), wordsOf(other)];
  let [start, end] = [0, 0];
  while (start < own.length && own[start] === theirs[start]) start++;
  while (end < Math.min(own.length, theirs.length) - start && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  const part = (from: number, to?: number): string => own.slice(from, to).join('');
  const changed = part(start, own.length - end);
  return (
    <p class={Mark === 'del' ? 'bad' : 'good'}>
      <span class="line">{Mark === 'del' ? 'Was' : 'Now'}</span>
      <span dir="auto">
        <Text of={part(0, start)} />
        {changed && (
          <Mark>
            <Text of={changed} />
          </Mark>
        )}
        <Text of={part(own.length - end)} />
      </span>
    </p>
  );
}

export function Passages({
  difference: { passages, note },
  most = MOST_PASSAGES,
}: {
  difference: Difference;
  most?: number;
}): JSX.Element {
  return (
    <>
      {note && <small>{note}</small>}
      {passages.slice(0, most).map(({ before, after }, index) => (
        <div class="passage" key={index}>
          <Side text={before} other={after} Mark="del" />
          <Side text={after} other={before} Mark="ins" />
        </div>
      ))}
      {passages.length > most && <small>and {passages.length - most} more</small>}
    </>
  );
}
