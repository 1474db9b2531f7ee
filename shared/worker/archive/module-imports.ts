import { unpack } from '../../fetch/unpack.ts';
import type { Link } from '../../model/link.ts';
import type { Download } from './capture.ts';

/** Any other name means what a page's import map says (HTML, "resolve a URL-like module specifier"). */
const URL_LIKE = /^(\.{0,2}\/|https?:)/i;

/**
 * The modules that a script imports by their URLs. `withLater` adds those that it loads only when it needs them, of
 * which another site's library may have thousands.
 */
export async function importsOf({ url, head, body }: Download, withLater: boolean): Promise<Link[]> {
  const unpacked = unpack(head, body);
  if (typeof unpacked === 'string' || !(unpacked.includes('import') || unpacked.includes('from'))) return [];
  const { parse } = await import('es-module-lexer/js');
  let imports: ReturnType<typeof parse>[0];
  try {
    [imports] = parse(String(unpacked));
  } catch {
    // A browser would not run it as a module either.
    return [];
  }
  return imports.flatMap((one) => {
    const name = one.specifier ?? '';
    const isWanted = one.type !== 'dynamic' || (withLater && !one.glob);
    const target = isWanted && URL_LIKE.test(name) ? URL.parse(name, url) : null;
    if (!target) return [];
    Object.assign(target, { username: '', password: '', hash: '' });
    return { url: target.href, fragment: '', line: 1, text: '', malformed: false, hadLogin: false, isLoaded: true };
  });
}
