import { expect, test } from 'vitest';
import { lastModified } from '../../shared/model/answer.ts';
import { readDocument } from '../../shared/read/readers.ts';
import { ORIGIN, PAGE_URL } from './pages.ts';

const read = (html, headers = {}) => readDocument('html', PAGE_URL, { headers }, Buffer.from(html));

test.each([
  ['noindex', true],
  ['NoIndex,nofollow', true],
  ['nofollow noindex', true],
  ['none', true],
  ['max-snippet: 20, noindex', true],
  ['unavailable_after: Wed, 03 Dec 2025 13:09:53 GMT, noindex', true],
  ['index, follow', false],
  ['noimageindex', false],
  ['max-image-preview: none', false],
  ['otherbot: nofollow, noindex', false],
])('the robots rules "%s" mean noindex: %s', async (rules, isNoindex) => {
  expect((await read(`<meta name=ROBOTS content="${rules}">`)).isNoindex).toBe(isNoindex);
  expect((await read('', { 'x-robots-tag': ['otherbot: none', rules] })).isNoindex).toBe(isNoindex);
});

test.each([
  ['<base href="/b/"><link rel="Canonical" href="c#top"><link rel=canonical href=/second>', undefined, '/b/c'],
  ['<link rel=canonical href="/#/route?x">', undefined, '/#/route'],
  ['<link rel=canonical href=/page>', '</header>; rel=canonical', '/page'],
  ['', '</a,b>; title="x, <y>"; rel=next, <c?d#e>; rel="alternate canonical"', '/dir/c?d'],
  ['', ['</s.css>; rel=preload', '</c>; REL=canonical'], '/c'],
  ['<template><link rel=canonical href=/t></template><link rel=canonical>', '</n>; rel=next', undefined],
])('%s with the Link header %s names %s as canonical', async (html, link, path) => {
  expect((await read(html, { link })).canonical).toBe(path && ORIGIN + path);
});

test.each([
  ['Sun, 06 Nov 1994 08:49:37 GMT', '1994-11-06T08:49:37.000Z'],
  ['Sunday, 06-Nov-94 08:49:37 GMT', '1994-11-06T08:49:37.000Z'],
  ['Sun Nov  6 08:49:37 1994', '1994-11-06T08:49:37.000Z'],
  ['Thu, 01 Jan 1970 00:00:00 GMT', undefined],
  ['version 2', undefined],
])('Last-Modified: %s is %s', (value, time) => {
  expect(lastModified({ status: 200, statusText: '', headers: { 'last-modified': value } })).toBe(time);
});
