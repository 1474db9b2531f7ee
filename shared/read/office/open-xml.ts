import { type Document, UnreadDocument } from '../../model/document.ts';
import { rootName } from '../format-of.ts';
import { statedCount, statedDate, statedTitle } from '../stated-properties.ts';
import { readDocx } from './docx.ts';
import { readPptx } from './pptx.ts';
import { Relationships } from './relationships.ts';
import { ShownText } from './shown-text.ts';
import { readXlsx } from './xlsx.ts';
import type { ZipPackage } from './zip-package.ts';

/** By the root element of the main part. */
const FORMATS = new Map<string, { format: 'docx' | 'xlsx' | 'pptx'; read: typeof readPptx }>([
  ['document', { format: 'docx', read: readDocx }],
  ['workbook', { format: 'xlsx', read: readXlsx }],
  ['presentation', { format: 'pptx', read: readPptx }],
]);

/** Reads Office Open XML (ECMA-376), transitional or strict. `null` if the package is none. */
export function readOpenXml(files: ZipPackage, url: string): Document | null {
  const top = new Relationships(files, '/');
  const [main] = top.parts(/\/officeDocument$/);
  if (main === undefined) return null;
  const found = FORMATS.get(rootName(files.xml(main)));
  if (!found) throw new UnreadDocument(main.endsWith('.bin') ? 'document-unsupported' : 'document-damaged');
  const core = files.values(top.parts(/\/core-properties$/)[0]);
  const extended = files.values(top.parts(/\/extended-?properties$/i)[0]);
  const shown = new ShownText(url, extended.get('HyperlinkBase'));
  const slides = found.read(files, main, shown);
  // LibreOffice writes its own language there, so that of the text goes first.
  shown.noteLanguages({ western: core.get('language') });
  const stated = {
    format: found.format,
    pages: slides ?? statedCount(extended.get('Pages')),
    title: statedTitle(core.get('title')),
    modified: statedDate(core.get('modified')) ?? statedDate(core.get('created')),
  };
  return shown.toDocument(stated, files.isWhole);
}
