import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { CensusError } from '../model/census-error.ts';
import { LOGO } from '../report/writers/html/head.ts';
import { SettingsError } from '../settings/settings.ts';
import { newToken, ownOrigins } from './access.ts';
import { refusal } from './backing.ts';
import { Downloads } from './downloads.ts';
import { Reports } from './reports.ts';
import { createRoutes, type Parts } from './routes/routes.ts';
import { inSettingsWords } from './settings-form.ts';
import { Sites } from './sites.ts';

export interface ConsoleOptions {
  port: number;
  host: string;
  /** A stack's API, to work on in place of `./sitecensus-reports`. */
  remote?: string;
  /** By default a new one at each start. */
  token?: string;
  /** Hears what went wrong where no screen shows it. */
  say(text: string): void;
}

const TICK_MS = 5000;
const TICKS_A_TIDYING = 12;

/** The screens show text from any site, so they may run only their own script and load nothing from elsewhere. */
const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'x-dns-prefetch-control': 'off',
  'referrer-policy': 'no-referrer',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
};

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>sitecensus</title>
<link rel="icon" href="/logo.svg">
<link rel="stylesheet" href="/console.css">
<script type="module" src="/console.js"></script>
<body><noscript>The console needs JavaScript. Each report folder also has a report.html, which does not.</noscript></body>
</html>`;

async function createApp(parts: Parts, origins: string[], say: ConsoleOptions['say']): Promise<Hono> {
  const app = new Hono();
  app.use(async (context, next) => {
    const own = URL.parse(`http://${context.req.header('host')}`)?.origin ?? '';
    if (!origins.includes(own) || (context.req.header('origin') ?? own) !== own)
      context.res = refusal(403, `This console answers only at ${origins[0]}, and only its own pages.`).getResponse();
    else await next();
    for (const [name, value] of Object.entries(HEADERS)) context.res.headers.set(name, value);
  });
  app.route('/api', createRoutes(parts));
  app.get('/files/:ticket/:name', (context) => parts.downloads.serve(context.req.param('ticket')));
  const built = (name: string): Promise<string> => readFile(new URL(`./screens/${name}`, import.meta.url), 'utf8');
  const assets = [
    ['/console.js', 'text/javascript', await built('console.js')],
    ['/console.css', 'text/css', await built('console.css')],
    ['/logo.svg', 'image/svg+xml', LOGO],
  ] as const;
  for (const [path, type, text] of assets)
    app.get(path, (context) => context.body(text, 200, { 'content-type': `${type}; charset=utf-8` }));
  for (const path of ['/', '/sites/*']) app.get(path, (context) => context.html(PAGE));

  app.notFound((context) => context.json({ message: 'There is nothing at this address.' }, 404));
  app.onError((error, context) => {
    if (error instanceof HTTPException) return error.getResponse();
    if (error instanceof SettingsError)
      return context.json({ message: inSettingsWords(error.message), key: error.key }, 400);
    if (error instanceof CensusError) return context.json({ message: inSettingsWords(error.message) }, 422);
    say(`${context.req.method} ${context.req.path} failed: ${error.stack}`);
    return context.json({ message: "That failed unexpectedly. The console's output has the cause." }, 500);
  });
  return app;
}

/** Fires schedules, reads new reports and removes old runs, until the function that it gives is called. */
function keepTime(
  { backing, sites, reports }: Pick<Parts, 'backing' | 'sites' | 'reports'>,
  say: ConsoleOptions['say'],
): () => void {
  let timer: NodeJS.Timeout | null | undefined;
  async function tick(number: number): Promise<void> {
    // The screens will tell of whatever fails here. A stack is not asked while nobody looks.
    if (number === 0 || !backing.isStack)
      sites.all().then(
        (all) => reports.readAhead(all),
        () => {},
      );
    try {
      await backing.tick();
      if (number % TICKS_A_TIDYING === 0) await sites.removeOldRuns();
    } catch (error) {
      say((error as Error).message);
    }
    if (timer !== null) timer = setTimeout(tick, TICK_MS, number + 1);
  }
  void tick(0);
  return () => {
    clearTimeout(timer ?? undefined);
    timer = null;
  };
}

/** Starts a console. `address` has its token. */
export async function openConsole(options: ConsoleOptions): Promise<{ address: string; close(): Promise<void> }> {
  const { port, remote, say } = options;
  const [host, token] = [options.host.replace(/^\[(.*)\]$/, '$1'), options.token || newToken()];
  if (!/^[\w-]{20,}$/.test(token)) throw new CensusError('The token must be 20 or more letters, digits, "-" or "_".');
  if (host === '') throw new CensusError('--host must be a name or an address.');
  const server = createServer().listen(port, host);
  await once(server, 'listening').catch(({ code }) => {
    const cause =
      code === 'EADDRINUSE' ? 'it is in use. Choose another with --port' : `${code}. Check --host and --port`;
    throw new CensusError(`Cannot listen on port ${port} of ${host}: ${cause}.`);
  });
  try {
    const origins = ownOrigins(host, (server.address() as AddressInfo).port);
    const downloads = new Downloads();
    const backing =
      remote === undefined
        ? await (await import('./local-backing.ts')).localBacking((path) => origins[0] + downloads.offer(path), say)
        : await (await import('./stack-backing.ts')).stackBacking(remote);
    const [sites, reports] = [new Sites(backing), new Reports(backing)];
    const app = await createApp({ backing, sites, reports, downloads, token }, origins, say);
    server.on('request', getRequestListener(app.fetch));
    const stopTime = keepTime({ backing, sites, reports }, say);
    async function close(): Promise<void> {
      stopTime();
      server.close().closeAllConnections();
      reports.close();
      await backing.close();
    }
    return { address: `${origins[0]}/#token=${token}`, close };
  } catch (error) {
    server.close();
    throw error;
  }
}
