import { expect, test } from 'vitest';
import { encode, SAVED_AS } from './encodings.ts';
import { collapse, pathsIn, read, textOf } from './pages.ts';

const PROSE = [
  ['windows-1252', 'Un café, s’il vous plaît, et une crème brûlée pour la table.'],
  ['windows-1251', 'Это страница на русском языке про компьютерные сети.'],
  ['koi8-r', 'Это страница на русском языке про компьютерные сети.'],
  ['gbk', '计算机网络是指将地理位置不同的具有独立功能的多台计算机及其外部设备，通过通信线路连接起来。'],
  ['big5', '計算機網路是指將地理位置不同的具有獨立功能的多台計算機及其外部設備，通過通信線路連接起來。'],
  ['shift_jis', 'これは日本語のページです。ネットワークについて説明します。'],
  ['euc-kr', '이것은 한국어 페이지입니다. 네트워크에 대해 설명합니다.'],
];

test.each(PROSE)('%s is read from the header, from the page, or from the bytes alone', (charset, prose) => {
  expect(textOf(encode(`<p>${prose}`, charset), { charset })).toBe(prose);
  expect(textOf(encode(`<meta charset=${charset}><p>${prose}`, charset))).toBe(prose);
  expect(textOf(encode(`<script>${'var a;'.repeat(20_000)}</script><p>${prose}`, charset))).toBe(prose);
});

test.each([
  ['a byte order mark beats the header', Buffer.from('\ufeffсеть'), 'koi8-r'],
  ['the header beats the page', encode('<meta charset=utf-8>сеть', 'koi8-r'), 'KOI8-R'],
  ['an unknown header charset is ignored', encode('<meta charset=koi8-r>сеть', 'koi8-r'), 'none'],
  ['a late declaration holds', encode(`<!--${' '.repeat(9000)}--><META CHARSET=koi8-r>сеть`, 'koi8-r'), null],
  ['a declaration in a comment does not', Buffer.from('<!-- <meta charset=koi8-r> -->сеть'), null],
  ['an XML declaration holds', encode('<?xml version="1.0" encoding="koi8-r"?>сеть', 'koi8-r'), null],
  ['a page that claims UTF-16 in ASCII is UTF-8', Buffer.from('<meta charset=utf-16>сеть'), null],
  ['undeclared UTF-8 is UTF-8', Buffer.from('сеть'), null],
])('%s', (_, body, charset) => {
  expect(textOf(body, { charset })).toBe('сеть');
});

test('a path is escaped as UTF-8, and a query in the charset of the page', () => {
  const link = '<a href="/网络?q=网络#网">x</a>';
  const meta = '<meta http-equiv="Content-Type" content="text/html; charset=gb2312">';
  const inUtf8 = ['/%E7%BD%91%E7%BB%9C?q=%E7%BD%91%E7%BB%9C#%E7%BD%91'];
  expect(pathsIn(link)).toEqual(inUtf8);
  expect(pathsIn(encode(meta + link, 'gbk'))).toEqual(['/%E7%BD%91%E7%BB%9C?q=%CD%F8%C2%E7#%E7%BD%91']);
  expect(pathsIn(Buffer.from(`\ufeff${link}`, 'utf16le'))).toEqual(inUtf8);
  expect(pathsIn('<a href="/?&eacute; &#32593; ">', { charset: 'latin1' })).toEqual(['/?%E9%20%26%2332593%3B']);
});

const PAGE = `<!doctype html>
<title>Le café de la gare</title>
<h1 id="entrée">Une crème brûlée et un café pour la table</h1>
<p><a href="/menu/été.html#thé">Le menu
de l’été</a>
<img src="logo.png" alt="Café">`;

const summary = (body) => {
  const page = read(body);
  return { ...page, text: collapse(page.text), ownText: collapse(page.ownText) };
};

test.each([
  ...SAVED_AS,
  ['upper-case markup', (text) => text.replace(/<[/!]?\w+|\w+=/g, (name) => name.toUpperCase())],
])('a page saved as %s reads like the clean one', (_, save) => {
  expect(summary(save(PAGE))).toEqual(summary(PAGE));
  expect(summary(save(PAGE)).links[0]).toMatchObject({ line: 4, text: 'Le menu de l’été', fragment: 'th%C3%A9' });
});
