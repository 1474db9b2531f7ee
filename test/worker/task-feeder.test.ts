import { expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { anchors, answer, serve, typed } from '../support/site.ts';

test('URLs that wait to be tried again hold up none of those behind them', async () => {
  const paths = Array.from({ length: 400 }, (_, page) => `/p${page}`);
  const order = [];
  // Pictures, since the fake clock would jump while pages wait for their thread.
  const page = (path, number) => () => {
    const isFirst = !order.includes(path);
    order.push(path);
    return number % 2 === 0 && isFirst ? answer(500) : typed('image/png');
  };
  const site = await serve({
    '/': anchors(...paths),
    ...Object.fromEntries(paths.map((path, number) => [path, page(path, number)])),
  });
  const { report } = await census(site, { concurrency: 1 });
  expect(order.slice(0, paths.length)).toEqual(paths);
  expect(report.kinds.image).toBe(paths.length);
});
