import { expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { anchors, answer, serve } from '../support/site.ts';

test('a language is asked for, and a page that has only another one is not dead', async () => {
  const language = ({ headers }) => headers['accept-language'];
  const site = await serve({
    '/': anchors('/picky', '/german'),
    '/picky': (request) => (/^en\b[^*]*$/.test(language(request) ?? '') ? 'x' : answer(500)),
    '/german': (request) => (/de|\*/.test(language(request)) ? 'x' : answer(406)),
  });
  expect((await census(site)).having('ok')).toEqual(['/', '/german', '/picky']);
  site.log.length = 0;
  await census(site, { headers: { 'Accept-Language': 'fr' } });
  expect(new Set(site.log.map(language))).toEqual(new Set(['fr']));
});
