import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { census } from '../support/census.ts';
import { anchors, range, serve } from '../support/site.ts';

const PAGE = '<title>A page</title><a href="/behind">go</a>';
const raw = (text) => (request) => void request.socket.end(text);

test.each([
  ['header lines that end in a bare line feed', `HTTP/1.0 200 OK\nContent-Type: text/html\n\n${PAGE}`],
  ['a hint before it', `HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n${PAGE}`],
  [
    'more bytes than its length',
    `HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: ${PAGE.length}\r\n\r\n${PAGE}<!-- cached -->`,
  ],
])('a reply with %s is read at the first try, as a browser reads it', async (_, reply) => {
  const site = await serve({ '/': anchors('/odd'), '/odd': raw(reply), '/behind': 'found' });
  const { urls } = await census(site);
  expect(urls.map(({ outcome }) => outcome)).toEqual(['ok', 'ok', 'ok']);
  expect(site.requestsFor('/odd')).toHaveLength(1);
});

test('a switch of protocols that nobody asked for is unsure', async () => {
  const reply = 'HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n';
  const { urls } = await census(await serve({ '/': anchors('/socket'), '/socket': raw(reply) }));
  expect(urls.map(({ outcome }) => outcome)).toEqual(['ok', 'unsure']);
});

test('a 304 with the length of its page keeps the connection', async () => {
  const paths = range(40, (index) => `/p${index}`);
  let notModified = 0;
  const page = (request, response) => {
    const body = `<title>${request.url}</title>${anchors(...paths)}`;
    const etag = `"${hash('md5', body)}"`;
    const isSame = request.headers['if-none-match'] === etag;
    notModified += Number(isSame);
    response.writeHead(isSame ? 304 : 200, { etag, 'content-type': 'text/html', 'content-length': body.length });
    response.end(isSame ? undefined : body);
  };
  const site = await serve(Object.fromEntries(['/', ...paths].map((path) => [path, page])));
  const { folder: baseline } = await census(site, { concurrency: 2 });
  site.connections = 0;
  await census(site, { concurrency: 2 }, { baseline });
  expect(notModified).toBeGreaterThan(30);
  expect(site.connections).toBeLessThanOrEqual(3);
});
