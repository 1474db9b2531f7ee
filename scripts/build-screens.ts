import { build, type Metafile } from 'esbuild';
import { BROWSERS } from './build-report-assets.ts';

/** Bundles the console's script and style, which `serve` reads from beside the command. Gives what went into them. */
export async function buildScreens(outdir: string): Promise<Metafile['inputs']> {
  const { metafile } = await build({
    entryPoints: [
      { in: 'shared/console/browser/main.tsx', out: 'console' },
      { in: 'shared/console/browser/styles/console.css', out: 'console' },
    ],
    outdir,
    bundle: true,
    minify: true,
    format: 'esm',
    target: BROWSERS,
    metafile: true,
  });
  return metafile.inputs;
}
