import { type Document, UnreadDocument } from '../../model/document.ts';
import { statedCount, statedDate, statedTitle } from '../stated-properties.ts';
import { attribute, walkXml } from '../xml.ts';
import { OpenDocumentText } from './open-document-text.ts';
import { ShownText } from './shown-text.ts';
import type { ZipPackage } from './zip-package.ts';

/** By the element in `office:body`. */
const FORMATS = new Map<string, 'odt' | 'ods' | 'odp'>([
  ['text', 'odt'],
  ['spreadsheet', 'ods'],
  ['presentation', 'odp'],
]);

function pageCount(files: ZipPackage): number | null {
  let count: string | undefined;
  walkXml(files.xml('/meta.xml'), {
    open(element) {
      count ??= attribute(element, 'page-count');
    },
  });
  return statedCount(count);
}

/** Reads a text, spreadsheet or presentation in OpenDocument 1.0 to 1.4. `null` if the package is none. */
export function readOpenDocument(files: ZipPackage, url: string): Document | null {
  if (/[<:]encryption-data\b/.test(files.xml('/meta-inf/manifest.xml'))) throw new UnreadDocument('document-encrypted');
  if (files.xml('/content.xml') === '') return null;
  const shown = new ShownText(url);
  const text = new OpenDocumentText(shown);
  const styles = files.xml('/styles.xml');
  walkXml(styles, text.stylesVisitor());
  files.walk('/content.xml', text.contentVisitor());
  const format = FORMATS.get(text.bodyName);
  if (!format) throw new UnreadDocument(text.bodyName ? 'document-unsupported' : 'document-damaged');
  if (styles !== '') files.walk('/styles.xml', text.masterPagesVisitor());

  const meta = files.values('/meta.xml');
  shown.noteLanguages({ western: meta.get('language') });
  const stated = {
    format,
    pages: { odt: pageCount(files), ods: null, odp: text.slides }[format],
    title: statedTitle(meta.get('title')),
    modified: statedDate(meta.get('date')) ?? statedDate(meta.get('creation-date')),
  };
  return shown.toDocument(stated, files.isWhole);
}
