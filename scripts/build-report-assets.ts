import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const BROWSERS = ['chrome123', 'firefox128', 'safari17.5'];

const FOLDER = new URL('../shared/report/writers/html/', import.meta.url);

async function bundle(entry: string): Promise<{ text: string; hash: string }> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(entry, FOLDER))],
    bundle: true,
    minify: true,
    write: false,
    format: 'iife',
    target: BROWSERS,
  });
  const text = outputFiles.map((file) => file.text.trim()).join('');
  return { text, hash: `sha256-${createHash('sha256').update(text).digest('base64')}` };
}

/** Bundles the script and the style of `report.html`, with the hashes that its content security policy names. */
export async function buildReportAssets(): Promise<void> {
  const [script, style] = await Promise.all([bundle('browser/main.ts'), bundle('styles/report.css')]);
  await writeFile(
    new URL('assets.generated.ts', FOLDER),
    `export const SCRIPT = ${JSON.stringify(script)};\nexport const STYLE = ${JSON.stringify(style)};\n`,
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildReportAssets();
