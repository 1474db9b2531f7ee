import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { unzipSync } from 'fflate';
import { MOST_UNPACKED, UnreadDocument } from '../../model/document.ts';
import { walkXml, type XmlVisitor } from '../xml.ts';

/** The XML parts of an office file, by their paths in lower case. Pictures stay packed. */
export class ZipPackage {
  /** `false` once a part that was walked has proved to be missing or cut short. */
  isWhole = true;
  private readonly parts: Map<string, Uint8Array>;

  constructor(body: Uint8Array) {
    let unpacked = 0;
    // fflate writes no more than an entry declares.
    const files = unzipSync(body, {
      filter({ name, size, originalSize }) {
        if (!/\.(xml|rels)$/i.test(name)) return false;
        unpacked += Math.max(size, originalSize);
        if (unpacked > MOST_UNPACKED) throw new UnreadDocument('document-too-large');
        return true;
      },
    });
    this.parts = new Map(
      Object.entries(files).map(([name, bytes]) => [`/${name.replaceAll('\\', '/').toLowerCase()}`, bytes]),
    );
  }

  /** Empty if there is no such part. */
  xml(path = ''): string {
    const bytes = this.parts.get(path);
    return bytes ? legacyHookDecode(bytes, 'utf-8') : '';
  }

  /** Walks a part that the file can't be without. */
  walk(path: string, visitor: XmlVisitor): void {
    const xml = this.xml(path);
    if (!walkXml(xml, visitor) || xml === '') this.isWhole = false;
  }

  /** The text of each element of a part that lists properties, by the element's name. */
  values(path?: string): Map<string, string> {
    const values = new Map<string, string>();
    walkXml(this.xml(path), { text: (text, { name }) => values.set(name, (values.get(name) ?? '') + text) });
    return values;
  }
}
