import { unescape as percentDecode } from 'node:querystring';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { unzipSync } from 'fflate';
import { type Document, MOST_UNPACKED, UnreadDocument } from '../../model/document.ts';
import { attribute, walkXml, type XmlElement } from '../xml.ts';
import { WordText, withAnchor } from './word-text.ts';

const DOCX_TYPE = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
/** The parts that are shown with the main one. Comments are no part of the text. */
const STORIES = /\/(header|footer|footnotes|endnotes|diagramData)$/;
/** Tracked deletions and former formats, pronunciations, tab stops, and the copy of a text box for older programs. */
const UNSHOWN = new Set(['del', 'moveFrom', 'rPrChange', 'rt', 'pPr', 'Fallback']);
const BREAKS = new Set(['p', 'br', 'cr', 'tab', 'ptab', 'sym']);

/** Word's own are under 50 characters. Each relationship costs time in step with its part's name. */
const LONGEST_PART_NAME = 1000;

interface Relationship {
  id: string;
  type: string;
  target: string;
}

/** The XML parts of a package, by their names in lower case. Pictures stay packed. */
class Package {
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

  xml(path: string): string | null {
    const bytes = this.parts.get(path);
    return bytes ? legacyHookDecode(bytes, 'utf-8') : null;
  }

  relationships(path: string): Relationship[] {
    if (path.length > LONGEST_PART_NAME) throw new UnreadDocument('document-damaged');
    const found: Relationship[] = [];
    const isWhole = walkXml(this.xml(path.replace(/[^/]*$/, '_rels/$&.rels')) ?? '', {
      open({ attributes }) {
        const [id = '', type = '', target = ''] = ['Id', 'Type', 'Target'].map((name) => attributes.get(name));
        found.push({ id, type, target });
      },
    });
    if (!isWhole) throw new UnreadDocument('document-damaged');
    return found;
  }

  /** The parts of some types that a part names. */
  related(path: string, types: RegExp): string[] {
    return this.relationships(path)
      .filter(({ type }) => types.test(type))
      .map(({ target }) => percentDecode(new URL(target, `file://${path}`).pathname).toLowerCase());
  }
}

/** Adds one part to `shown`, and says whether it was whole. */
function readStory(files: Package, path: string, shown: WordText): boolean {
  const hyperlinks = files.relationships(path).filter(({ type }) => type.endsWith('/hyperlink'));
  const targets = new Map(hyperlinks.map(({ id, target }) => [id, target]));
  const targetOf = (element: XmlElement): string => targets.get(attribute(element, 'id') ?? '') ?? '';
  let hiddenRun: XmlElement | undefined;
  const xml = files.xml(path);

  const open = (element: XmlElement): 'skip' | undefined => {
    const { name, parent } = element;
    if (UNSHOWN.has(name)) return 'skip';
    if (BREAKS.has(name)) shown.add('\n');
    else if (name === 'noBreakHyphen') shown.add('-');
    else if (name === 'vanish' && !/^(0|false|off)$/.test(attribute(element, 'val') ?? '')) hiddenRun = parent?.parent;
    else if (name === 'blip' || name === 'imagedata') shown.addPicture();
    else if (name === 'hlinkClick') shown.links.add(targetOf(element), '');
    else if (name === 'fldSimple') shown.beginField(attribute(element, 'instr') ?? '');
    else if (name === 'hyperlink') shown.beginField('', withAnchor(targetOf(element), attribute(element, 'anchor')));
    else if (name === 'fldChar') {
      const type = attribute(element, 'fldCharType');
      if (type === 'begin') shown.beginField();
      else if (type === 'separate') shown.beginResult();
      else shown.endField();
    }
  };
  const isWhole = walkXml(xml ?? '', {
    open,
    text(text, { name, parent }) {
      if (name === 'instrText' || (name === 't' && parent !== hiddenRun)) shown.add(text);
    },
    close({ name }) {
      if (name === 'hyperlink' || name === 'fldSimple') shown.endField();
      else if (name === 'p') shown.add('\n');
    },
  });
  shown.endStory();
  return isWhole && Boolean(xml);
}

function hyperlinkBase(files: Package): string {
  const [properties = ''] = files.related('/', /\/extended-?properties$/i);
  let base = '';
  walkXml(files.xml(properties) ?? '', {
    text(text, { name }) {
      if (name === 'HyperlinkBase') base += text;
    },
  });
  return base;
}

/** Reads Office Open XML (ECMA-376), transitional or strict. */
export function readDocx(body: Uint8Array, url: string): Document {
  const files = new Package(body);
  const [main] = files.related('/', /\/officeDocument$/);
  if (main === undefined)
    throw new UnreadDocument(files.xml('/content.xml') ? 'document-unsupported' : 'document-damaged');
  const shown = new WordText(url, hyperlinkBase(files));
  const wholes = [...new Set([main, ...files.related(main, STORIES)])].map((path) => readStory(files, path, shown));
  const document = shown.toDocument(DOCX_TYPE);
  return wholes.includes(false) ? { ...document, unread: 'document-damaged' } : document;
}
