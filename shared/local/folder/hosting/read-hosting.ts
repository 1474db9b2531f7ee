import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { decodePlainText } from '../../../read/decode-text.ts';
import { gitTop } from '../../checkout.ts';
import { causeOf, type FolderFiles } from '../folder-files.ts';
import type { Hosting, SettingsFile } from './hosting.ts';

interface Format {
  name: string;
  parse(text: string): Promise<unknown>;
  /** The folder that the file says is published, from its own. */
  published(data: unknown): unknown;
}

const NETLIFY: Format = {
  name: 'netlify.toml',
  parse: async (text) => (await import('smol-toml')).parse(text),
  published(data) {
    const { base = '.', publish } = (data as { build?: Record<string, unknown> }).build ?? {};
    return typeof publish === 'string' ? join('.', String(base), publish) : undefined;
  },
};
const VERCEL: Format = {
  name: 'vercel.json',
  parse: async (text) => JSON.parse(text),
  published: (data) => (data as { outputDirectory?: unknown } | null)?.outputDirectory,
};

function isSameFolder(path: string, real: string): boolean {
  return statSync(path, { throwIfNoEntry: false }) !== undefined && realpathSync.native(path) === real;
}

/** The folder itself, its parent, and the rest of the way up to its repository's top. */
function foldersAbove(root: string): string[] {
  const top = gitTop(dirname(root)) ?? dirname(root);
  const folders = [root];
  for (let folder = root; folder !== top; folder = dirname(folder)) folders.push(dirname(folder));
  return folders;
}

/** Such a file mostly lies in the project, above what it builds. One that names no folder is taken for those beside it. */
async function find(files: FolderFiles, { name, parse, published }: Format): Promise<SettingsFile | undefined> {
  for (const [level, folder] of foldersAbove(files.root).entries()) {
    const path = join(folder, name);
    const file = relative('', level === 0 ? resolve(files.path, name) : path).replaceAll(sep, '/');
    try {
      if (level === 0 ? files.file([name]) === null : !statSync(path, { throwIfNoEntry: false })?.isFile()) continue;
      const { text } = decodePlainText(readFileSync(path));
      const data = await parse(text);
      const named = published(data);
      const isOurs = typeof named === 'string' ? isSameFolder(join(folder, named), files.root) : level === 1;
      if (level > 0 && !isOurs) continue;
      if (level > 0) files.notes.add(`The redirects of ${file} were obeyed.`);
      return { file, text, data, folder };
    } catch (error) {
      // A parser's message quotes the file, which may hold a secret.
      const cause = (error as NodeJS.ErrnoException).syscall ? causeOf(error) : 'its syntax is wrong';
      files.notes.add(`${file} is ignored: ${cause}.`);
    }
  }
  return undefined;
}

/** What `netlify.toml` and `vercel.json` say of a built folder. Their faults go to its notes. */
export async function readHosting(files: FolderFiles, url: string): Promise<Hosting> {
  const [netlify, vercel] = [await find(files, NETLIFY), await find(files, VERCEL)];
  return {
    netlify: netlify && (await import('./netlify-toml.ts')).netlifyRules(netlify),
    vercel: vercel && (await import('./vercel-json.ts')).vercelHosting(vercel, url, files.notes),
  };
}
