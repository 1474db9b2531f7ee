import { expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { asPdf, pdf } from '../support/documents.ts';
import { checkFolder } from '../support/folder.ts';
import { article, prose, siteOf } from '../support/moves.ts';
import { anchors, serve } from '../support/site.ts';

const page = (seed) =>
  `<title>Site</title><div>${prose(99, 400)}</div>${article('', prose(seed)).replaceAll('main', 'p')}`;
const fixesOf = ({ problems }) => Object.fromEntries(problems.map(({ url, fix }) => [url, fix]));

test.each([{}, { fresh: true }])(
  'a dead URL is given the page that has its content now, run after run (%o)',
  async (settings) => {
    const file = asPdf(pdf([{ lines: ['one'] }]));
    const site = await siteOf({ '/a': page(1), '/b': page(2), '/c': page(3), '/d': page(4), '/e.pdf': file });
    const first = await census(site);
    const pages = { '/c': page(3), '/d': page(4), '/n/1': page(1), '/n/2': page(7), '/n/3.pdf': file };
    site.pages = { '/': anchors('/a', '/b', '/e.pdf', ...Object.keys(pages)), ...pages };
    const second = await census(site, settings, { baseline: first.folder });
    expect(fixesOf(second)).toEqual({ '/a': '/n/1', '/b': null, '/e.pdf': '/n/3.pdf' });
    expect(fixesOf(await census(site, settings, { baseline: second.folder }))).toEqual(fixesOf(second));
  },
);

test('in a folder, a file is found that no sound link leads to', async () => {
  const files = {
    'index.html': anchors('IMG/Logo.PNG', 'caf\u00e9.jpg', 'Two.png'),
    'img/logo.png': '.',
    'cafe\u0301.jpg': '.',
  };
  expect(fixesOf(await checkFolder(files))).toEqual({
    '/IMG/Logo.PNG': '/img/logo.png',
    '/caf%C3%A9.jpg': '/cafe%CC%81.jpg',
    '/Two.png': null,
  });
});

test('an accent is the same whether or not it is composed', async () => {
  const [composed, apart] = ['NFC', 'NFD'].map((form) => encodeURI('/é'.normalize(form)));
  const site = await serve({ '/': anchors(composed, apart), [apart]: 'Here' });
  expect(fixesOf(await census(site))).toEqual({ [composed]: apart });
});
