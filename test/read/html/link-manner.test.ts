import { expect, test } from 'vitest';
import { read } from '../pages.ts';

const linksWith = (attributes) => read(`<a href="/item/7" ${attributes}>Go</a>`).links;

test.each([
  'data-method=post',
  'DATA-METHOD="Delete"',
  'data-turbo-method=put',
  'data-method=get data-turbo-method=post',
])('with %s it is no link', (attributes) => expect(linksWith(attributes)).toEqual([]));

test.each([
  ['data-confirm="Sure?"', true],
  ['data-turbo-confirm="Sure?"', true],
  ['hx-confirm="Sure?"', true],
  ['wire:confirm', true],
  [`onclick="return window.confirm ('Sure?')"`, true],
  ['onclick="return confirmDelete(7)"', true],
  ['role="button"', true],
  ['data-method="GET"', undefined],
  ['data-method=""', undefined],
  ['onclick="track()" class="confirm"', undefined],
])('with %s it may be an action: %s', (attributes, nofollow) => {
  expect(linksWith(attributes).map((link) => link.nofollow)).toEqual([nofollow]);
});
