import { expect, test } from 'vitest';
import { addPlace } from '../../shared/console/jobs/snippets.ts';
import { around } from '../../shared/read/word-counter.ts';
import { range } from '../support/site.ts';

const filler = (stem, count) => range(count, (index) => `${stem}${index}`).join(' ');

function snippetsOf(text) {
  const snippets = [];
  for (const { 0: match, index } of text.matchAll(/roof/gi))
    addPlace(snippets, { url: '', match, snippet: around(text, index, index + match.length) });
  return snippets;
}

test('places in one sentence are one snippet', () => {
  expect(snippetsOf('Roof on roof on roof.')).toEqual([{ text: 'Roof on roof on roof.', matches: ['Roof', 'roof'] }]);
});

test('no word shows twice, however far apart two places are', () => {
  for (const between of [1, 5, 12, 20, 60]) {
    const snippets = snippetsOf(`${filler('a', 40)} roof ${filler('b', between)} roof ${filler('c', 40)}`);
    const shown = snippets.map(({ text }) => text).join(' ');
    const words = shown.match(/[abc]\d+/g);
    expect([new Set(words).size, shown.match(/roof/g).length], shown).toEqual([words.length, 2]);
  }
});

test('a passage that a page repeats shows once, and a long run of places is cut', () => {
  expect(snippetsOf(`${filler('a', 40)} roof ${filler('b', 40)} `.repeat(3))).toHaveLength(1);
  const dense = snippetsOf(range(500, (index) => `roof ${index}`).join(' '));
  expect(dense.map(({ text }) => text.length < 500)).toEqual(Array(5).fill(true));
});
