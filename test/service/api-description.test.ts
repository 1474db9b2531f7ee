import { expect, test } from 'vitest';
import { createApi } from '../../shared/service/api/api.ts';

const api = createApi(null, null);
const description = await (await api.request('/openapi.json')).json();

test('the description lists exactly the routes that are served', () => {
  const routes = api.routes.filter(({ method }) => method !== 'ALL');
  const served = routes.map(({ method, path }) => `${method.toLowerCase()} ${path.replace(/:(\w+)/, '{$1}')}`);
  const described = Object.entries(description.paths).flatMap(([path, item]) =>
    Object.keys(item).map((method) => `${method} ${path}`),
  );
  expect(described.sort()).toEqual(served.sort());
});

test('it keeps the names that generated clients use', () => {
  const operations = Object.values(description.paths).flatMap(Object.values);
  expect(operations.map(({ operationId }) => operationId).join(' ')).toBe(
    'startCrawl listCrawls showCrawl removeCrawl listStoredPages showVisit cancelCrawl ' +
      'putSchedule showSchedule removeSchedule listSchedules listSites showSite changeSite removeSite runSite ' +
      'startTrial showTrial endTrial scheduleTrial describeApi',
  );
  expect(Object.keys(description.components.schemas).sort().join(' ')).toBe(
    'Crawl CrawlDetail CrawlList CrawlRequest Error PageList Schedule ScheduleList ScheduleRequest Site SiteChange SiteList Trial TrialRequest Visit',
  );
});

test.each(['application/json', 'application/x-www-form-urlencoded', 'text/plain'])(
  'a body is read as JSON when it says that it is %s, and no message quotes it',
  async (type) => {
    const request = { method: 'POST', headers: { 'content-type': type }, body: '{"headers": s3cret' };
    const reply = await api.request('/crawls', request);
    expect([reply.status, await reply.json()]).toEqual([400, { key: 'body', message: 'body: is not valid JSON' }]);
  },
);

test('each reference in it leads to a schema', () => {
  const named = JSON.stringify(description).match(/(?<="\$ref":")[^"]+/g);
  const defined = Object.keys(description.components.schemas).map((name) => `#/components/schemas/${name}`);
  expect(new Set(named)).toEqual(new Set(defined));
});

test('a crawl has start URLs or a list, and other keys are refused', () => {
  expect(description.components.schemas.CrawlRequest).toMatchObject({
    properties: { urls: { type: 'array' }, list: { type: 'object' } },
    additionalProperties: false,
  });
});
