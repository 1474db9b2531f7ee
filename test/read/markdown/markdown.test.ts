import { expect, test } from 'vitest';
import { readMarkdown } from '../../../shared/read/markdown/read-markdown.ts';

const read = (text) =>
  readMarkdown(Buffer.from(text), { url: 'http://site.localhost/a.md', charset: null, xhtml: false });

test.each([
  ['inline links and images', 'a\n[b](b)\\\n[![c](c)\n](<d d>)', ['2 b', '3 d%20d', '3 c']],
  ['lines after code and titles that span two', '`a\nb` [c](c\n"t")\n[d](d)', ['2 c', '4 d']],
  ['reference links, where they are used', '[a][x]\n[y]\n\n[X]: a\n[y]: b\n[unused]: c', ['1 a', '2 b']],
  ['tables', '| a |\n| - |\n| b |\n| [c](c) |', ['4 c']],
  ['quotes and lists', '> - a\n>   [b](b)\n>\n>   [c](c)', ['2 b', '4 c']],
  ['HTML', 'a <img\nsrc=a>\n\n<p>\n<a href="b">b</a>\n<source srcset="c 2x">', ['2 a', '5 b', '6 c']],
  ['footnotes', 'a[^1]\n\n[^1]: b\n    [c](c)\n\n[d](d) ^[e]', ['6 d', '4 c']],
  [
    'autolinks',
    '<http://a.example/>\nhttps://b.example/x_y.\n(www.c.example/z), setup.py, example.com, //d.example',
    ['1 http://a.example/', '2 https://b.example/x_y', '3 http://www.c.example/z'],
  ],
  ['no code', '`[a](a)`\n\n    [b](b)\n\n```\nhttp://c.example\n```\n<!-- [d](d) -->\n\n\\[e](e)', []],
  ['no tag that GitHub drops', '<script src=a></script>\n\n<link href=b>\n\nA <title> [c](c)', ['5 c']],
  ['no front matter', '\ufeff---\r\nurl: http://a.example\r\n---\r\n[b](b)', ['4 b']],
  ['text between two rules', '---\n[a](a)\n\n---', ['2 a']],
  ['a backslash as a letter', '[a](docs\\a.md)', ['1 docs%5Ca.md']],
])('%s', (_, text, expected) => {
  const links = read(text).links.map(({ line, url }) => `${line} ${url.replace('http://site.localhost/', '')}`);
  expect(links).toEqual(expected);
});

test.each([
  ['# First steps, *again*!', ['first-steps-again']],
  ['# A\n## A\n<h3>A</h3>\n\nA\n-', ['a', 'a-1', 'a-2', 'a-3']],
  ['# 🚀 Go\n# :tada: Done', ['-go', 'tada-done']],
  ['# Привет, мир\n# 安装 指南', ['привет-мир', '安装-指南']],
  ['# `a_b(c)` &amp; [d](e) ![f](g)', ['a_bc--d-']],
  ['<a name="Old"></a><b id="user-content-x"></b>', ['old', 'x']],
  ['# A[^n]\n\n[^n]: b', ['a', 'fnref-n', 'fn-n']],
])('%j has the anchors %j', (text, names) => {
  expect(read(text).anchors).toEqual(names.flatMap((name) => [name, `user-content-${name}`]));
});
