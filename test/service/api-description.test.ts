import { expect, test } from 'vitest';
import { createApi } from '../../shared/service/api/api.ts';
import { describeApi } from '../../shared/service/api/openapi.ts';

const description = JSON.parse(JSON.stringify(describeApi()));

test('the description lists exactly the routes that are served', () => {
  const routes = createApi(null, null).routes.filter(({ method }) => method !== 'ALL');
  const served = routes.map(({ method, path }) => `${method.toLowerCase()} ${path.replace(/:(\w+)/, '{$1}')}`);
  const described = Object.entries(description.paths).flatMap(([path, item]) =>
    Object.keys(item).flatMap((method) => (method === 'parameters' ? [] : `${method} ${path}`)),
  );
  expect(described.sort()).toEqual(served.sort());
});

test('each reference in it leads to a schema', () => {
  const named = JSON.stringify(description).match(/(?<="\$ref":")[^"]+/g);
  const defined = Object.keys(description.components.schemas).map((name) => `#/components/schemas/${name}`);
  expect(new Set(named)).toEqual(new Set(defined));
});

test('only the start URLs are required of a crawl, and other keys are refused', () => {
  expect(description.components.schemas.CrawlRequest).toMatchObject({
    required: ['urls'],
    additionalProperties: false,
  });
});
