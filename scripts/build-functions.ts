import { readdir } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { REQUIRE_BANNER } from './require-banner.ts';

const SOURCES = new URL('../functions/', import.meta.url);

/** Bundles each Lambda handler, with the pinned AWS SDK, into dist/functions/<name>/index.mjs. */
export async function buildFunctions(): Promise<void> {
  const files = (await readdir(SOURCES)).filter((file) => file.endsWith('.ts'));
  await build({
    entryPoints: files.map((file) => ({
      in: fileURLToPath(new URL(file, SOURCES)),
      out: file.replace('.ts', '/index'),
    })),
    outdir: fileURLToPath(new URL('../dist/functions', import.meta.url)),
    outExtension: { '.js': '.mjs' },
    bundle: true,
    external: ['playwright-core'],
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
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildFunctions();
