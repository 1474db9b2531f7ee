import { selectAll } from 'css-select';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { expect, test } from 'vitest';
import { mayMatchTest } from '../../shared/stored/search/selector-needs.ts';

test.each([
  ['html > body table > tbody > tr > td', '<table><td>a'],
  ['colgroup, nothing', '<table><col>'],
  ['p', 'a</p>'],
  ['br', '</br>'],
  ['img', '<image>'],
  ['FORM.News', '<Form class="a &#78;ews">'],
  ['#a_b', '<i id=a&lowbar;b>'],
  ['.md\\:wide', '<i class="md:wide">'],
  ['[href^="tel:+44" i]', '<a HREF="TEL:&#43;44">'],
  ['[title="a b"]', '<a title="a&#32;b">'],
  ['a[rel!=nofollow]', '<a>'],
  ['a:not(.button):not([target])', '<a>'],
  ['div:is(.one, .two)', '<div class=two>'],
  ['.été', '<b class="&eacute;t&eacute;">'],
  ['*', ''],
])('%s is not passed over in %s', (css, markup) => {
  expect(selectAll(css, parse(markup, { treeAdapter: adapter }))).not.toEqual([]);
  expect(mayMatchTest(css)(markup)).toBe(true);
});

test.each(['form', 'a.button', 'nav a', '[data-x], #top'])('a page that lacks a name of %s is passed over', (css) => {
  expect(mayMatchTest(css)('<a href="/">A form &amp; a nav</a>')).toBe(false);
});
