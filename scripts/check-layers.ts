// Fails on an import that runs against the layers. docs/internals/architecture.md says what each holds.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A folder imports only from those on earlier lines. */
const LAYERS = [
  ['shared/model'],
  ['shared/tables'],
  ['shared/url'],
  ['shared/settings'],
  ['shared/storage'],
  ['shared/fetch'],
  ['shared/read'],
  ['shared/render'],
  ['shared/rules'],
  ['shared/format'],
  ['shared/worker', 'shared/plan', 'shared/pairing'],
  ['shared/report'],
  ['shared/stored'],
  ['shared/service'],
  ['shared/local', 'shared/aws'],
  ['shared/client', 'shared/moving', 'shared/fixing'],
  ['shared/console'],
  ['shared/index.ts', 'cli', 'functions', 'infra'],
];
/** Report reads the crawl as `FinishedCrawl` shows it. Only this file, which receives it, knows of Plan. */
const RECEIVES_CRAWL = 'shared/report/write-report.ts';
const IMPORT = /\b(?:from|import) ?\(?'([^']+)'/g;
const AWS_PACKAGE = /^(@aws-|@smithy\/|aws-)/;
const MAY_USE_AWS = ['shared/aws', 'shared/client', 'functions', 'infra'];

const folderOf = (path: string): string => path.split('/', path.startsWith('shared/') ? 2 : 1).join('/');
const rankOf = (folder: string): number => LAYERS.findIndex((layer) => layer.includes(folder));

export function layerFaults(path: string, source: string): string[] {
  const own = folderOf(path);
  if (rankOf(own) < 0) return [`${path}: ${own} is not among the layers`];
  const isAllowed = (name: string): boolean => {
    if (!name.startsWith('.')) return !AWS_PACKAGE.test(name) || MAY_USE_AWS.includes(own);
    const other = folderOf(posix.join(posix.dirname(path), name));
    if (own === 'shared/report' && other === 'shared/plan') return path === RECEIVES_CRAWL;
    return other === own || (rankOf(other) >= 0 && rankOf(other) < rankOf(own));
  };
  const names = [...source.matchAll(IMPORT)].map(([, name = '']) => name);
  return names.filter((name) => !isAllowed(name)).map((name) => `${path}: ${own} may not import ${name}`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const faults = ['shared', 'cli', 'functions', 'infra']
    .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => `${root}/${name}`.replaceAll('\\', '/')))
    .filter((path) => /\.tsx?$/.test(path))
    .flatMap((path) => layerFaults(path, readFileSync(path, 'utf8')));
  for (const fault of faults) console.error(fault);
  process.exitCode = Math.sign(faults.length);
}
