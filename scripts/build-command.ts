import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, type Metafile } from 'esbuild';
import { REQUIRE_BANNER } from './require-banner.ts';

const FOLDER = 'dist/bin';

/** The licence of each package that went into a bundle. */
function licences({ inputs }: Metafile): string {
  const packages = new Set(
    Object.keys(inputs).flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...packages].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version}\n\n${file ? readFileSync(join(folder, file), 'utf8') : license}`;
  });
  return notices.join('\n\n----\n\n');
}

/** One bundle starts several times faster than the modules that it is made of. What `--remote` needs loads apart. */
export async function buildCommand(): Promise<void> {
  const { metafile } = await build({
    entryPoints: { sitecensus: 'cli/bin.ts', thread: 'shared/worker/read-body.ts' },
    // These load files of their own.
    external: ['tinypool', 'playwright-core', '@embedpdf/pdfium'],
    outdir: FOLDER,
    bundle: true,
    splitting: true,
    minifyWhitespace: true,
    minifySyntax: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    metafile: true,
    banner: { js: `#!/usr/bin/env node\n${REQUIRE_BANNER}` },
  });
  const current = new Set(Object.keys(metafile.outputs).map((path) => basename(path)));
  for (const name of readdirSync(FOLDER)) if (!current.has(name)) rmSync(join(FOLDER, name), { force: true });
  writeFileSync(join(FOLDER, 'LICENSES.txt'), licences(metafile));
}
