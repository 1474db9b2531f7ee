import { availableParallelism, cpus, totalmem } from 'node:os';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { archiveRow } from './rows/archive.ts';
import { askingRow } from './rows/asking.ts';
import { docSiteRow } from './rows/doc-site.ts';
import { everydayRow } from './rows/everyday.ts';
import { folderRow } from './rows/folder.ts';
import { latencyRow } from './rows/latency.ts';
import { movingRow } from './rows/moving.ts';
import { oneUrlRow } from './rows/one-url.ts';
import { pdfRow } from './rows/pdf.ts';
import { renderingRow } from './rows/rendering.ts';
import { reportOpeningRow } from './rows/report-opening.ts';
import type { Row } from './rows/row.ts';
import { scaleRow } from './rows/scale.ts';
import { screensRow } from './rows/screens.ts';
import { CONCURRENCY, PEERS } from './tools.ts';

const ROWS: Record<string, Row> = {
  everyday: everydayRow,
  postgresql: docSiteRow('postgresql-doc-15', '/usr/share/doc/postgresql-doc-15/html'),
  python: docSiteRow('python3.11-doc', '/usr/share/doc/python3.11/html'),
  folder: folderRow('python3.11-doc', '/usr/share/doc/python3.11/html'),
  one: oneUrlRow,
  pdf: pdfRow,
  latency: latencyRow(),
  stragglers: latencyRow({ every: 100, delayMs: 2000 }),
  scale: scaleRow,
  rendering: renderingRow,
  report: reportOpeningRow,
  asking: askingRow,
  screens: screensRow,
  archive: archiveRow,
  moving: movingRow,
};

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

function peerNames(text: string): string[] {
  const names = text === 'none' ? [] : text.split(',');
  if (names.every((name) => Object.hasOwn(PEERS, name))) return names;
  throw new InvalidArgumentError(`It must be "none", or some of ${Object.keys(PEERS).join(',')}.`);
}

async function bench(rows: string[], options: { peers: string[]; runs?: number; size: number }): Promise<void> {
  const peers = options.peers.flatMap((name) => PEERS[name]?.() ?? []);
  const absent = options.peers.filter((name) => !peers.some((peer) => peer.name === name));
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${machine}, Node.js ${process.version}. Concurrency ${CONCURRENCY}, on loopback. Figures are medians.`);
  if (absent.length > 0) console.log(`Peers that were not found: ${absent.join(', ')}.`);

  for (const [name, row] of Object.entries(ROWS)) {
    if (rows.length > 0 && !rows.includes(name)) continue;
    console.log(`\n## ${name}\n`);
    console.log(await row({ peers, runs: options.runs, size: options.size }));
  }
}

const program = new Command('npm run bench --')
  .description('Measures the built sitecensus. Peers are taken from PATH, and Crawlee from the folder in CRAWLEE_DIR.')
  .addArgument(new Argument('[rows...]', 'what to measure; all if none is named').choices(Object.keys(ROWS)))
  .option('--peers <names>', 'with commas between them, or "none"', peerNames, Object.keys(PEERS))
  .option(
    '--runs <n>',
    'runs of each tool (default: 5; 9 for one; 3 for everyday, asking, pdf, latency and stragglers; 1 for scale)',
    positive,
  )
  .option('--size <factor>', "multiplies the generated sites' URLs, such as 0.01 for a quick try", positive, 1)
  .action(bench);
await program.parseAsync().catch((error: Error) => program.error(error.message));
