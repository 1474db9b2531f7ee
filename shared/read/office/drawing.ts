import type { XmlElement } from '../xml.ts';
import { Relationships } from './relationships.ts';
import type { ShownText } from './shown-text.ts';
import type { ZipPackage } from './zip-package.ts';

/** The copy of a shape for older programs, and the formats that hold no text. */
const UNSHOWN = new Set(['Fallback', 'lstStyle', 'txStyles', 'endParaRPr', 'timing']);

/**
 * Reads a part whose text is DrawingML: a slide, a sheet's shapes, or SmartArt. The placeholders of a layout or master
 * only prompt the author, so `isTemplate` leaves them out. Gives what the part names.
 */
export function readDrawing(files: ZipPackage, path: string, shown: ShownText, isTemplate = false): Relationships {
  const related = new Relationships(files, path);
  let placeholder: XmlElement | undefined;
  /** Each run names its own target, and those in a row with the same are one link. */
  let [openTarget, runTarget, runLanguage] = ['', '', ''];
  const linkTo = (target: string): void => {
    if (target === openTarget) return;
    if (openTarget !== '') shown.endField();
    if (target !== '') shown.beginLink(target);
    openTarget = target;
  };

  files.walk(path, {
    open(element) {
      const { name, parent, attributes } = element;
      if (placeholder || UNSHOWN.has(name) || (name === 'fld' && attributes.get('type') === 'slidenum')) return 'skip';
      if (name === 'ph' && isTemplate) placeholder = parent?.parent?.parent;
      else if (name === 'r' || name === 'fld') [runTarget, runLanguage] = ['', ''];
      else if (name === 'rPr') runLanguage = attributes.get('lang') ?? '';
      else if (name === 'br') shown.add('\n');
      else if (name === 'blip') shown.addPicture();
      else if (name === 'control') shown.hasForm = true;
      else if (name === 'hlinkClick' && parent?.name === 'rPr') runTarget = related.linkOf(element);
      else if (name === 'hlinkClick') shown.addLink(related.linkOf(element), '');
    },
    text(text, { name }) {
      if (name !== 't') return;
      linkTo(runTarget);
      shown.add(text);
      shown.noteLanguages({ western: runLanguage });
    },
    close(element) {
      if (element === placeholder) placeholder = undefined;
      if (element.name !== 'p') return;
      linkTo('');
      shown.add('\n');
    },
  });
  shown.endStory();
  return related;
}
