import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../scripts/free-port.ts';
import { MOST_CONNECTIONS, type ServedSite, type ServerLog } from './served-site.ts';

function configuration(root: string, port: number): string {
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
  return `daemon off; master_process off; pid nginx.pid;
events { worker_connections ${MOST_CONNECTIONS}; }
http {
  ${temporary.join(' ')}
  types {
    text/html html; text/css css; text/javascript js; text/plain txt py; text/xml xml;
    image/png png; image/svg+xml svg; image/gif gif;
  }
  default_type application/octet-stream;
  sendfile on; keepalive_requests 1000000;
  log_format seen '$request_method $status $sent_http_content_type $uri';
  access_log access.log seen;
  server { listen 127.0.0.1:${port} backlog=${MOST_CONNECTIONS}; root "${root}"; log_not_found off; }
}`;
}

async function takeLog(path: string): Promise<ServerLog> {
  const lines = (await readFile(path, 'utf8')).split('\n').slice(0, -1);
  await truncate(path);
  const pages = lines.flatMap((line) => /^GET 200 text\/html (.*)/.exec(line)?.[1] ?? []);
  return { requests: lines.length, waitedSeconds: 0, mostWaiting: 0, pages: new Set(pages) };
}

/** Serves the files under `root`, without folder listings or compression. */
export async function serveWithNginx(nginx: string, root: string): Promise<ServedSite> {
  const folder = await mkdtemp(join(tmpdir(), 'sitecensus-nginx-'));
  const port = await freePort();
  await writeFile(join(folder, 'nginx.conf'), configuration(root, port));
  const child = spawn(nginx, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
  const exited = once(child, 'exit');
  const site: ServedSite = {
    origin: `http://127.0.0.1:${port}`,
    takeLog: () => takeLog(join(folder, 'access.log')),
    async stop() {
      child.kill();
      await exited;
      await rm(folder, { recursive: true });
    },
  };

  while (!(await fetch(site.origin, { method: 'HEAD' }).catch(() => false))) {
    if (child.exitCode !== null) throw new Error('nginx did not start');
    await sleep(20);
  }
  return site;
}
