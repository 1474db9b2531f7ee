import { attribute, type XmlElement } from '../xml.ts';
import { CellFormats } from './cell-formats.ts';
import { readDrawing } from './drawing.ts';
import { formulaLink, formulaText } from './formula-link.ts';
import { Relationships } from './relationships.ts';
import { type ShownText, withAnchor } from './shown-text.ts';
import type { ZipPackage } from './zip-package.ts';

const MARGIN = /^(odd|even|first)(Header|Footer)$/;
/** In a header or footer (ECMA-376, 18.3.1.36): a font, a colour, a size, or a letter for a style, a place or a field. */
const MARGIN_CODE = /&(?:"[^"]{0,200}"|K[\dA-F+-]{6}|\d+|.)/gi;
/** Truth values and errors, which each program words in its own language. */
const WORDLESS_TYPES = ['b', 'e'];

/** XML can't hold control characters, so they are written like `_x000D_`. */
const unescaped = (text: string): string =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

const marginText = (text: string): string =>
  text.replace(MARGIN_CODE, (code) => (code === '&&' ? '&' : /^&[LCRPNDTAFZG]$/i.test(code) ? ' ' : ''));

/** `rPh` is a pronunciation. */
const skipUnshown = ({ name }: XmlElement): 'skip' | undefined => (name === 'rPh' ? 'skip' : undefined);

function sharedStrings(files: ZipPackage, path: string): string[] {
  const strings: string[] = [];
  let current = '';
  files.walk(path, {
    open: skipUnshown,
    text(text, { name }) {
      if (name === 't') current += text;
    },
    close({ name }) {
      if (name !== 'si') return;
      strings.push(unescaped(current));
      current = '';
    },
  });
  return strings;
}

/** What the sheets share. */
interface Workbook {
  strings: string[];
  formats: CellFormats;
}

/** `undefined` if it names a shared string that is missing. */
function cellText({ attributes }: XmlElement, value: string, { strings, formats }: Workbook): string | undefined {
  const [type, style] = [attributes.get('t') ?? 'n', Number(attributes.get('s') ?? 0)];
  if (value === '' || WORDLESS_TYPES.includes(type)) return '';
  if (type === 's') return strings[Number(value)];
  if (type === 'n') return formats.number(value, style);
  return type === 'd' ? formats.date(value, style) : unescaped(value);
}

function readSheet(files: ZipPackage, path: string, workbook: Workbook, shown: ShownText): Relationships {
  const related = new Relationships(files, path);
  /** The links come after all cells, and name them. */
  const cells = related.hasLinks ? new Map<string, string>() : null;
  let [value, formula] = ['', ''];

  const endCell = (cell: XmlElement): void => {
    const text = (formula !== '' && formulaText(formula)) || cellText(cell, value, workbook);
    if (text === undefined) files.isWhole = false;
    if (text) {
      shown.add(`${text}\n`);
      cells?.set(cell.attributes.get('r') ?? '', text);
      if (formula !== '') shown.addLink(formulaLink(formula, text), text);
    }
    [value, formula] = ['', ''];
  };
  files.walk(path, {
    open(element) {
      const { name, attributes } = element;
      if (name === 'control') shown.hasForm = true;
      else if (name === 'hyperlink') {
        const text = cells?.get(attributes.get('ref')?.split(':')[0] ?? '') ?? attributes.get('display') ?? '';
        shown.addLink(withAnchor(related.linkOf(element), attribute(element, 'location')), text);
      }
      return skipUnshown(element);
    },
    text(text, { name, parent }) {
      if (name === 'v' || name === 't') value += text;
      else if (name === 'f' && parent?.name === 'c') formula += text;
      else if (MARGIN.test(name)) shown.add(`${marginText(text)}\n`);
    },
    close(element) {
      if (element.name === 'c') endCell(element);
    },
  });
  return related;
}

/** Reads SpreadsheetML. */
export function readXlsx(files: ZipPackage, main: string, shown: ShownText): null {
  const related = new Relationships(files, main);
  const [table] = related.parts(/\/sharedStrings$/);
  const strings = table === undefined ? [] : sharedStrings(files, table);
  const formats = new CellFormats(files.xml(related.parts(/\/styles$/)[0]));
  const sheets = new Set<string>();
  files.walk(main, {
    open(element) {
      if (element.name === 'sheet') sheets.add(related.partOf(element));
      else if (element.name === 'workbookPr')
        formats.countsFrom1904 ||= /^(1|true)$/.test(attribute(element, 'date1904') ?? '');
    },
  });
  const drawings = new Set(
    [...sheets].flatMap((path) => readSheet(files, path, { strings, formats }, shown).parts(/\/drawing$/)),
  );
  // The set grows while it is walked.
  for (const path of drawings)
    for (const part of readDrawing(files, path, shown).parts(/\/diagramData$/)) drawings.add(part);
  return null;
}
