import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asLine } from '../../shared/read/word-counter.ts';
import { filterOf, mayHoldTest } from '../../shared/stored/search/gram-filter.ts';
import { hasOddCase, plainPattern } from '../../shared/stored/search/pattern.ts';

const blockWith = (text, title = '') => filterOf([{ text: Buffer.from(text), title, hasOddCase: hasOddCase(text) }]);
const mayHold = (filter, typed) => mayHoldTest(plainPattern(typed).phrase)(filter);

/** In each, a search takes one spelling for the others. */
const ALIKE = [
  ['a', 'A'],
  ['ss', 'ß', 'ſS', 'ẞ'],
  ['fi', 'ﬁ'],
  ['i', 'İ'],
  ['k', '\u212a'],
  ["'", '’'],
  ['-', '\u2011'],
  ['7'],
  ['é', 'É'],
  [' ', '\u00a0 '],
  ['网'],
];

test('no block is passed over whose text or title holds a phrase', () => {
  const letter = fc
    .constantFrom(...ALIKE)
    .chain((alike) => fc.tuple(fc.constantFrom(...alike), fc.constantFrom(...alike)));
  const holds = fc.property(fc.array(letter, { minLength: 3, maxLength: 14 }), (letters) => {
    const [typed, text] = [
      `a${letters.map(([one]) => one).join('')}`,
      asLine(`xa${letters.map(([, one]) => one).join('')}y`),
    ];
    fc.pre(plainPattern(typed).find(text).length > 0);
    return mayHold(blockWith(text), typed) && mayHold(blockWith('', text), typed);
  });
  fc.assert(holds, { seed: 1, numRuns: 500 });
});

test('a block that lacks it is', () => {
  const filter = blockWith('Remove the asbestos from the roof');
  expect(['ASBESTOS from', 'asbestos roof', 'lead'].map((typed) => mayHold(filter, typed))).toEqual([
    true,
    false,
    false,
  ]);
});
