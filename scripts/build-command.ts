import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import { buildScreens } from './build-screens.ts';
import { REQUIRE_BANNER } from './require-banner.ts';

const FOLDER = 'dist/bin';

/** The licence of each package that went into a bundle. */
function licences(inputs: Metafile['inputs']): string {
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

/** To import one of Node's modules loads all that it could export: for `node:http` a whole second HTTP client. */
const builtinsOnDemand: Plugin = {
  name: 'builtins-on-demand',
  setup(bundler): void {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('${path}');`,
    }));
  },
};

/** Each is bundled by itself. Built together, what they share would be cut into a hundred small files, which load slowly. */
const PROGRAMS = {
  sitecensus: 'cli/bin.ts',
  'crawl-main': 'cli/crawl-main.ts',
  main: 'cli/main.ts',
  thread: 'shared/worker/thread.ts',
  'report-thread': 'cli/report-thread.ts',
  'console-job': 'shared/console/jobs/job-main.ts',
};

const programsApart: Plugin = {
  name: 'programs-apart',
  setup(bundler): void {
    bundler.onResolve({ filter: /^\.\/(crawl-)?main\.ts$/ }, ({ path }) => ({
      path: path.replace(/ts$/, 'js'),
      external: true,
    }));
  },
};

/**
 * esbuild makes a file for each set of lazy parts that share code, and Node.js 20 opens all that a start needs at once.
 * So each part that comes after `core` is said to need all of it, which then stays in one piece.
 */
const wholeCore = (core: string, earlier: RegExp): Plugin => ({
  name: 'whole-core',
  setup(bundler): void {
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind, resolveDir }) =>
      kind === 'dynamic-import' && !earlier.test(path)
        ? { path: relative('', join(resolveDir, path)), namespace: 'later' }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'later' }, ({ path }) => ({
      contents: `import './${core}'; export * from ${JSON.stringify(resolve(path))};`,
      resolveDir: '.',
    }));
  },
});

const CORES: Record<string, Plugin[]> = {
  'crawl-main': [wholeCore('shared/local/crawl-locally.ts', /crawl-(program|locally)\.ts$/)],
};

/** A few bundles start several times faster than their modules. What is imported lazily gets a file of its own. */
async function buildProgram([name, entry]: [string, string]): Promise<Metafile['inputs']> {
  const { metafile } = await build({
    entryPoints: { [name]: entry },
    // These load files of their own.
    external: ['tinypool', '@embedpdf/pdfium'],
    outdir: FOLDER,
    bundle: true,
    splitting: true,
    minifyWhitespace: true,
    minifySyntax: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    mainFields: ['module', 'main'],
    banner: { js: REQUIRE_BANNER },
    plugins: [builtinsOnDemand, programsApart, ...(CORES[name] ?? [])],
    metafile: true,
  });
  return metafile.inputs;
}

export async function buildCommand(): Promise<void> {
  rmSync(FOLDER, { recursive: true, force: true });
  const inputs = await Promise.all([
    ...Object.entries(PROGRAMS).map(buildProgram),
    buildScreens(join(FOLDER, 'screens')),
  ]);
  writeFileSync(join(FOLDER, 'package.json'), '{ "type": "module" }\n');
  writeFileSync(join(FOLDER, 'LICENSES.txt'), licences(Object.assign({}, ...inputs)));
}
