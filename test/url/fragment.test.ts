import { expect, test } from 'vitest';
import { anchorSpellings, needsAnchor } from '../../shared/url/fragment.ts';

test.each(['', 'top', 'TOP', ':~:text=x', 'top:~:text=x', '/route', '!route'])('#%s is never broken', (fragment) => {
  expect(needsAnchor(fragment)).toBe(false);
});

test.each([
  ['Intro', ['Intro']],
  ['topic', ['topic']],
  ['caf%C3%A9', ['caf%C3%A9', 'café']],
  ['a+b%20c', ['a+b%20c', 'a+b c']],
  ['100%', ['100%']],
  ['intro:~:text=x', ['intro']],
])('#%s needs one of %j', (fragment, spellings) => {
  expect(needsAnchor(fragment)).toBe(true);
  expect(anchorSpellings(fragment)).toEqual(spellings);
});
