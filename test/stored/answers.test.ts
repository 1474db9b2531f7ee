import { describe, expect, test } from 'vitest';
import { findStoredLinks, findStoredWords, localFolder } from '../../shared/index.ts';
import { WordCounter } from '../../shared/read/word-counter.ts';
import { census } from '../support/census.ts';
import { runCommand } from '../support/command.ts';
import { asPdf, pdf, uri } from '../support/documents.ts';
import { anchors, movedTo, serve, typed } from '../support/site.ts';
import { RELEASES, stored } from './fixtures.ts';

async function smallSite(settings = {}) {
  const site = await serve({
    '/': `${anchors('/a', '/b?utm=1#part', '/old', '/r.pdf', 'htp://x')}<link rel=stylesheet href=/s.css>`,
    '/a': `<p>Remove the\n <b>asbestos</b> \x1b[2J from the roof.</p>${anchors('/gone', '/b', '/b#/x', '/a', '#top')}`,
    '/b': '<p id=part>Asbestos, asbestos!',
    '/old': movedTo('/b'),
    '/s.css': typed('text/css', 'a { background: url(i.png) }'),
    '/t.css': typed('text/css', 'b { background: url(i.png) }'),
    '/i.png': typed('image/png'),
  });
  site.pages['/b'] += '<link rel=stylesheet href=/t.css>';
  site.pages['/r.pdf'] = asPdf(pdf([{ lines: ['No asbestos here'], links: [uri(`${site.origin}/b`)] }]));
  const run = await census(site, { dropParams: ['utm'], ...settings });
  const short = (value) => JSON.parse(JSON.stringify(value).replaceAll(site.origin, ''));
  const linksOf = async (path) => {
    const { row, to, ...rest } = await findStoredLinks(localFolder(run.folder), path);
    return short({ ...rest, to: to.map(({ url }) => url) });
  };
  return { ...run, short, linksOf };
}

describe('where a word stands', () => {
  test('pages and documents are listed with a snippet, the most first', async () => {
    const { folder, short } = await smallSite();
    const { where, words } = await findStoredWords(localFolder(folder), ['asbestos', 'absent']);
    expect(words.map(({ count }) => count)).toEqual([3, 0]);
    expect(short(where).map(({ url, isDocument, count, snippet }) => [url, isDocument, count, snippet])).toEqual([
      ['/b', false, 2, 'Asbestos, asbestos!'],
      ['/a', false, 1, 'Remove the asbestos \x1b[2J from the roof. go go go go go'],
      ['/r.pdf', true, 1, 'No asbestos here'],
    ]);
    expect(short((await runCommand(['words', folder, 'asbestos', '--where'])).stdout)).toBe(
      '3\tasbestos\n\t2\t/b\n\t\tAsbestos, asbestos!\n\t1\t/a\n\t\tRemove the asbestos  [2J from the roof. go go go go go\n' +
        '1\tasbestos (in documents)\n\t1\t/r.pdf\n\t\tNo asbestos here\n',
    );
  });

  test.each([
    ['net', `${'internet '.repeat(20)}NET${' works'.repeat(20)}`, `…${'internet '.repeat(6)}NET${' works'.repeat(9)}…`],
    ['strasse', `${'Maß '.repeat(100)}Straße.`, `…${'Maß '.repeat(14)}Straße.`],
    ['café au lait', 'Un cafe\u0301 \n au lait', 'Un café au lait'],
    ['网络', `${'😀'.repeat(40)}的网络的${'😀'.repeat(40)}`, `…${'😀'.repeat(29)}的网络的${'😀'.repeat(29)}…`],
    ['net', 'network', ''],
  ])('the snippet of %s is the text as written, cut between words', (word, text, snippet) => {
    expect(new WordCounter([word]).snippet(text, 0)).toBe(snippet);
  });
});

describe('what links to a URL', () => {
  test('the lists are those of the crawl, with documents', async () => {
    const { linksOf, row } = await smallSite();
    expect(await linksOf('/b?utm=2#part')).toEqual({
      from: ['/', '/a', '/r.pdf'],
      to: ['/t.css'],
      redirectedFrom: ['/old'],
      notes: [],
    });
    expect(row('/b').inlinks).toBe(3);
  });

  test('any URL of the report has an answer', async () => {
    const { linksOf, folder, short } = await smallSite({ documents: false });
    expect(await linksOf('/')).toMatchObject({ from: [], to: ['/a', '/b', '/old', '/r.pdf', '/s.css'] });
    expect(await linksOf('/old')).toMatchObject({ from: ['/'], to: [], notes: [] });
    expect(await linksOf('/i.png')).toMatchObject({ from: ['/s.css', '/t.css'], notes: [] });
    expect(await linksOf('/s.css')).toMatchObject({ to: ['/i.png'], notes: [] });
    expect(await linksOf('i.png')).toEqual(await linksOf('/i.png'));
    await expect(linksOf('/unknown')).rejects.toThrow('/unknown is not in the report');
    await expect(linksOf('./a')).rejects.toThrow('as a path that starts with /');
    expect(short((await runCommand(['links', folder, '/a'])).stdout)).toBe(
      '/a\n\nLinked from 1 URL:\n  /\n\nLinks to 2 URLs:\n  /gone  (dead 404)\n  /b\n',
    );
  });

  test('a note says what the archive lacks', async () => {
    const { linksOf } = await smallSite({ focus: ['roof'] });
    expect(await linksOf('/b')).toMatchObject({
      from: ['/', '/a'],
      to: ['/t.css'],
      notes: [expect.stringContaining('1 of the 3'), expect.stringContaining('It is not stored')],
    });
  });

  test('a report without an archive says how to get one', async () => {
    const { linksOf, folder } = await smallSite({ store: false });
    await expect(linksOf('/b')).rejects.toThrow(/no stored pages.*--no-store/);
    await expect(findStoredWords(localFolder(folder), ['roof'])).rejects.toThrow(/no stored pages.*--no-store/);
  });
});

const REPORTS = RELEASES.flatMap((release) => ['report', 'stack/report'].map((name) => [name, release]));

test.each(REPORTS)('the stored %s of %s answers both', async (name, release) => {
  const folder = localFolder(stored(name, release));
  const { from, to, notes } = await findStoredLinks(folder, '/about.html');
  expect([from.map((url) => new URL(url).pathname), to, notes]).toEqual([['/'], [], []]);
  expect((await findStoredWords(folder, ['fish'])).where).toMatchObject([
    { count: 1, snippet: 'The net, and the fish in the net.' },
  ]);
});
