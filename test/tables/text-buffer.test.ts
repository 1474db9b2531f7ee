import { expect, test } from 'vitest';
import { appendText, newTextBuffer, takeText } from '../../shared/tables/text-buffer.ts';

test('text comes back whole as the buffer grows, and what was taken stays as it was', () => {
  const buffer = newTextBuffer();
  const pieces = ['a', '', '网络', '😀'.repeat(100), 'z'];
  for (const piece of pieces) appendText(buffer, piece);
  const first = takeText(buffer);
  appendText(buffer, 'next');
  expect([first, takeText(buffer), takeText(buffer)].map(String)).toEqual([pieces.join(''), 'next', '']);
});
