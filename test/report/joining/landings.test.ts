import { expect, test } from 'vitest';
import { census } from '../../support/census.ts';
import { anchors, movedTo, serve, typed } from '../../support/site.ts';

const refresh = (content) => `<meta http-equiv="refresh" content="${content}">`;
const PAGES = {
  '/new': '<h2 id="setup">x</h2><h2 id="installation">y</h2>',
  '/moved': movedTo('/new'),
  '/to-setup': movedTo('/new#setup'),
  '/to-typo': movedTo('/new#instalation'),
  '/to-empty': movedTo('/new#'),
  '/to-route': movedTo('/new#/route'),
  '/kept': movedTo('/moved#setup'),
  '/replaced-twice': movedTo('/to-setup#nope'),
  '/to-stub': movedTo('/stub'),
  '/stub': refresh('0; url=/moved'),
  '/fraction': refresh('0.5; url=/new'),
  '/own': refresh('0; url=/new#setup'),
  '/own-empty': refresh('0; url=/new#'),
  '/header': typed('text/html', refresh('0; url=/slow'), { refresh: '0; url=/new' }),
  '/slow': `${refresh('5; url=/new')}${refresh('0; url=/new')}<p id="here">`,
  '/no-script': `<noscript>${refresh('0; url=/new')}</noscript><p id="here">`,
  '/app': `${refresh('0; url=app:open')}<p id="here">`,
  '/self': refresh('0; url=/self'),
  '/ping': refresh('0; url=/pong'),
  '/pong': movedTo('/ping'),
  '/dead-end': refresh('0; url=/gone'),
  '/file': refresh('0; url=/a.pdf'),
  '/a.pdf': typed('application/pdf'),
};

test('a fragment is looked for where a browser lands', async () => {
  const other = await serve({ '/': 'other' });
  const fine = `/moved#setup /to-setup#a /to-empty#a /to-route#a /kept#a /replaced-twice#a /to-setup /to-stub#setup
    /stub#setup /fraction#setup /own#a /own-empty#a /header#setup /slow#here /no-script#here /no-script#setup /app#here
    /self#a /ping#a /dead-end#a /file#a /away#a`.split(/\s+/);
  const broken = {
    '/moved#a': null,
    '/to-typo#setup': '/new#installation',
    '/to-stub#a': null,
    '/stub#Setup': '/stub#setup',
    '/header#here': null,
    '/slow#setup': null,
    '/no-script#a': null,
    '/app#a': null,
  };
  const site = await serve({
    ...PAGES,
    '/': anchors(...fine, ...Object.keys(broken), '/to-typo'),
    '/away': refresh(`0; url=${other.origin}/`),
  });
  const { problems } = await census(site);
  const found = problems.filter(({ type }) => type === 'fragment');
  expect(Object.fromEntries(found.map(({ url, fix }) => [url, fix]))).toEqual({
    ...broken,
    '/to-typo#instalation': '/new#installation',
  });
  const unchecked = await census(site, { fragments: false });
  expect(unchecked.problems.filter(({ type }) => type === 'fragment')).toEqual([]);
});
