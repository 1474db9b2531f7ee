import { attribute, walkXml, type XmlElement } from '../xml.ts';
import { Relationships } from './relationships.ts';
import { type ShownText, withAnchor } from './shown-text.ts';
import type { ZipPackage } from './zip-package.ts';

/** The parts that are shown with the main one. Comments are no part of the text. */
const STORIES = /\/(header|footer|footnotes|endnotes|diagramData)$/;
/** Tracked deletions and former formats, pronunciations, tab stops, and the copy of a text box for older programs. */
const UNSHOWN = new Set(['del', 'moveFrom', 'rPrChange', 'rt', 'pPr', 'Fallback']);
const BREAKS = new Set(['p', 'br', 'cr', 'tab', 'ptab', 'sym']);
/** What marks a content control as one to fill in. Others only wrap a table of contents or a page number. */
const INPUTS = new Set(['checkbox', 'comboBox', 'dropDownList', 'date', 'text', 'showingPlcHdr']);

function noteLanguages(lang: XmlElement, shown: ShownText): void {
  const [western, asian, complex] = ['val', 'eastAsia', 'bidi'].map((name) => attribute(lang, name));
  shown.noteLanguages({ western, asian, complex });
}

/** Those of the style "Normal" go before the file's defaults. */
function readDefaultLanguages(styles: string, shown: ShownText): void {
  const found: XmlElement[] = [];
  walkXml(styles, {
    open(element) {
      if (element.name === 'style' && !/^(1|true|on)$/.test(attribute(element, 'default') ?? '')) return 'skip';
      if (element.name === 'lang') found.push(element);
    },
  });
  for (const lang of found.reverse()) noteLanguages(lang, shown);
}

function readStory(files: ZipPackage, path: string, shown: ShownText): void {
  const related = new Relationships(files, path);
  let hiddenRun: XmlElement | undefined;
  /** A cover page's title or date, which only shows one of the file's properties. */
  let boundControl: XmlElement | undefined;
  let input: XmlElement | undefined;

  const open = (element: XmlElement): 'skip' | undefined => {
    const { name, parent } = element;
    if (UNSHOWN.has(name)) return 'skip';
    if (BREAKS.has(name)) shown.add('\n');
    else if (name === 'noBreakHyphen') shown.add('-');
    else if (name === 'vanish' && !/^(0|false|off)$/.test(attribute(element, 'val') ?? '')) hiddenRun = parent?.parent;
    else if (name === 'blip' || name === 'imagedata') shown.addPicture();
    else if (name === 'lang') noteLanguages(element, shown);
    else if (name === 'control') shown.hasForm = true;
    else if (name === 'dataBinding' && /properties|coverPageProps/i.test(attribute(element, 'xpath') ?? ''))
      boundControl = parent;
    else if (INPUTS.has(name) && parent?.name === 'sdtPr') input = parent;
    else if (name === 'hlinkClick') shown.addLink(related.linkOf(element), '');
    else if (name === 'fldSimple') shown.beginField(attribute(element, 'instr') ?? '');
    else if (name === 'hyperlink') shown.beginLink(withAnchor(related.linkOf(element), attribute(element, 'anchor')));
    else if (name === 'fldChar') {
      const type = attribute(element, 'fldCharType');
      if (type === 'begin') shown.beginField();
      else if (type === 'separate') shown.beginResult();
      else shown.endField();
    }
  };
  files.walk(path, {
    open,
    text(text, { name, parent }) {
      if (name === 'instrText' || (name === 't' && parent !== hiddenRun)) shown.add(text);
    },
    close(element) {
      if (element.name === 'hyperlink' || element.name === 'fldSimple') shown.endField();
      else if (element.name === 'p') shown.add('\n');
      else if (element === input && element !== boundControl) shown.hasForm = true;
    },
  });
  shown.endStory();
}

/** Reads WordprocessingML. */
export function readDocx(files: ZipPackage, main: string, shown: ShownText): null {
  const related = new Relationships(files, main);
  readDefaultLanguages(files.xml(related.parts(/\/styles$/)[0]), shown);
  for (const path of new Set([main, ...related.parts(STORIES)])) readStory(files, path, shown);
  return null;
}
