import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { buildCommand } from './build-command.ts';
import { buildFunctions } from './build-functions.ts';
import { buildReportAssets } from './build-report-assets.ts';
import { REQUIRE_BANNER } from './require-banner.ts';

async function buildLibrary(): Promise<void> {
  rmSync('dist/lib', { recursive: true, force: true });
  const compiler = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');
  const compiling = spawn(process.execPath, [compiler, '--project', 'tsconfig.build.json'], { stdio: 'inherit' });
  const [code] = await once(compiling, 'exit');
  if (code !== 0) throw new Error('The library does not compile.');
  await bundleSigner();
}

/** The library's one use of the AWS SDK takes its packages along, as the command does, so that no user installs them. */
async function bundleSigner(): Promise<void> {
  await build({
    entryPoints: ['dist/lib/shared/client/signer.js'],
    outdir: 'dist/lib/shared/client',
    allowOverwrite: true,
    external: ['./refusals.js', '../url/loopback.js'],
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    banner: { js: `// Licences: ../../../bin/LICENSES.txt\n${REQUIRE_BANNER}` },
  });
}

await buildReportAssets();
if (process.argv.includes('--command')) await buildCommand();
else await Promise.all([buildLibrary(), buildCommand(), buildFunctions()]);
