import { copyFile, cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { REQUIRE_BANNER } from './require-banner.ts';

const SOURCES = new URL('../functions/', import.meta.url);
const FOLDER = fileURLToPath(new URL('../dist/functions', import.meta.url));

const { resolve } = createRequire(import.meta.url);
const TINYPOOL = dirname(resolve('tinypool/package.json'));
const { main: TINYPOOL_MAIN } = JSON.parse(await readFile(join(TINYPOOL, 'package.json'), 'utf8'));

/** It starts its threads from files of its own, so the whole package stands beside the bundle. */
const tinypoolBeside: Plugin = {
  name: 'tinypool-beside',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^tinypool$/ }, () => ({
      path: `./${posix.join('tinypool', TINYPOOL_MAIN)}`,
      external: true,
    })),
};

const BUNDLE: BuildOptions = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  // Emulators run the functions on the machine's own Node.js.
  target: 'node20.19',
  // The SDK's ES modules can be shaken; its CommonJS build can't.
  mainFields: ['module', 'main'],
  // Names stay, for readable stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  banner: { js: REQUIRE_BANNER },
  logLevel: 'warning',
};

/** What a function needs to read documents: the threads' code, tinypool and PDFium. */
async function addThreads(outdir: string): Promise<void> {
  const thread = fileURLToPath(new URL('../shared/worker/thread.ts', import.meta.url));
  await build({ ...BUNDLE, entryPoints: { thread }, outdir });
  await cp(TINYPOOL, join(outdir, 'tinypool'), { recursive: true });
  const wasm = resolve('@embedpdf/pdfium/pdfium.wasm');
  await copyFile(wasm, join(outdir, 'pdfium.wasm'));
  await copyFile(join(wasm, '../../LICENSE.pdfium'), join(outdir, 'LICENSE.pdfium'));
  await writeFile(join(outdir, 'package.json'), '{ "type": "module" }\n');
}

/** Bundles each Lambda handler, with the pinned AWS SDK, into dist/functions/<name>/index.mjs. */
export async function buildFunctions(): Promise<void> {
  const files = (await readdir(SOURCES)).filter((file) => file.endsWith('.ts'));
  const { metafile } = await build({
    entryPoints: files.map((file) => ({
      in: fileURLToPath(new URL(file, SOURCES)),
      out: file.replace('.ts', '/index'),
    })),
    outdir: FOLDER,
    outExtension: { '.js': '.mjs' },
    plugins: [tinypoolBeside],
    ...BUNDLE,
    metafile: true,
  });
  // Not only the worker fetches: Plan runs small batches itself.
  for (const [file, { inputs }] of Object.entries(metafile.outputs))
    if (inputs['shared/worker/document-threads.ts']?.bytesInOutput) await addThreads(dirname(file));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildFunctions();
