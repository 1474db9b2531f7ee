/** Runs in a namespace that has only loopback: a name server, a site, and the command. Prints what came of the crawl. */
import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';

const { command, links } = JSON.parse(process.argv[2]);
const [A, AAAA] = [1, 28];
const v6 = (...start) => [...start, ...Array(15 - start.length).fill(0), 1];
const RECORDS = {
  ok: { [A]: [127, 0, 0, 1] },
  a: { [A]: [127, 0, 0, 1] },
  six: { [AAAA]: v6() },
  // Nothing has a route here. The guard lets a crawl from loopback try this range, and not the next.
  far: { [AAAA]: v6(0xfd) },
  guarded: { [A]: [0, 0, 0, 0] },
};

const nameServer = createSocket('udp4', (query, { port, address }) => {
  const kind = query.toString('latin1', 13, 13 + query[12]).replace(/\d+$/, '');
  if (kind === 'silent') return;
  const end = query.indexOf(0, 12) + 5;
  const type = query.readUInt16BE(end - 4);
  const data = RECORDS[kind]?.[type];
  const header = [query[0], query[1], 0x81, RECORDS[kind] ? 0x80 : 0x83, 0, 1, 0, data ? 1 : 0, 0, 0, 0, 0];
  const record = data ? [0xc0, 12, 0, type, 0, 1, 0, 0, 0, 60, 0, data.length, ...data] : [];
  nameServer.send(Buffer.from([...header, ...query.subarray(12, end), ...record]), port, address);
});
await once(nameServer.bind(53, '127.0.0.1'), 'listening');

const hosts = new Set();
const site = createServer(({ url, headers }, response) => {
  hosts.add(headers.host);
  const html = links.map((name) => `<a href="http://${name}/">go</a>`).join('');
  response.writeHead(url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end(html);
});
await once(site.listen(80, '::'), 'listening');

const [code] = await once(spawn(process.execPath, command, { stdio: ['ignore', 'ignore', 'inherit'] }), 'exit');
process.stdout.write(JSON.stringify({ code, hosts: [...hosts] }), () => process.exit());
