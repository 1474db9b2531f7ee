import { unpack } from '../../fetch/unpack.ts';
import type { Link } from '../../model/link.ts';
import type { Download } from './capture.ts';

type Source = Pick<Download, 'url' | 'head' | 'body'>;

/** Any other name means what a page's import map says (HTML, "resolve a URL-like module specifier"). */
const URL_LIKE = /^(\.{0,2}\/|https?:)/i;
/** A page without any of these need not be parsed again. */
const SIGN_OF_IMPORTS = /type\s*=\s*["']?(module|importmap)|import\s*\(/i;

function textOf({ head, body }: Source): string {
  const unpacked = unpack(head, body);
  return typeof unpacked === 'string' ? '' : String(unpacked);
}

function linksTo(names: string[], base: string): Link[] {
  return names.flatMap((name) => {
    const target = URL_LIKE.test(name) ? URL.parse(name, base) : null;
    if (!target) return [];
    Object.assign(target, { username: '', password: '', hash: '' });
    return { url: target.href, fragment: '', line: 1, text: '', malformed: false, hadLogin: false, isLoaded: true };
  });
}

async function importedNames(script: string, withLater: boolean): Promise<string[]> {
  if (!script.includes('import') && !script.includes('from')) return [];
  const { parse } = await import('es-module-lexer/js');
  try {
    const [imports] = parse(script);
    return imports.flatMap((one) => (one.type !== 'dynamic' || (withLater && !one.glob) ? (one.specifier ?? []) : []));
  } catch {
    // A browser would not run it as a module either.
    return [];
  }
}

/** The files that an import map names. A name that ends in a slash is only the start of URLs. */
function mappedNames(json: string): string[] {
  try {
    const { imports = {}, scopes = {} } = JSON.parse(json);
    const names = [imports, ...Object.values(scopes)].flatMap((map) => Object.values(map));
    return names.filter((name): name is string => typeof name === 'string' && !name.endsWith('/'));
  } catch {
    return [];
  }
}

/**
 * The modules that a script imports by their URLs. `withLater` adds those that it loads only when it needs them, of
 * which another site's library may have thousands.
 */
export async function importsOf(script: Source, withLater: boolean): Promise<Link[]> {
  return linksTo(await importedNames(textOf(script), withLater), script.url);
}

/** The modules that a page's own `<script>` elements import, and those of its import map. */
export async function inlineImportsOf(page: Source): Promise<Link[]> {
  const html = textOf(page);
  if (!SIGN_OF_IMPORTS.test(html)) return [];
  const { Parser } = await import('htmlparser2');
  const scripts: { type: string; text: string }[] = [];
  let open: (typeof scripts)[number] | undefined;
  let base: string | undefined;
  new Parser({
    onopentag(name, { type = '', href }) {
      if (name === 'base') base ??= href;
      if (name === 'script') open = { type: type.toLowerCase(), text: '' };
    },
    ontext(text) {
      if (open) open.text += text;
    },
    onclosetag() {
      if (open) scripts.push(open);
      open = undefined;
    },
  }).end(html);
  const names = scripts.map(({ type, text }) => {
    if (type === 'importmap') return mappedNames(text);
    return /^(module)?$|(java|ecma)script$/.test(type) ? importedNames(text, true) : [];
  });
  return linksTo((await Promise.all(names)).flat(), URL.parse(base ?? '', page.url)?.href ?? page.url);
}
