import { readDrawing } from './drawing.ts';
import { Relationships } from './relationships.ts';
import type { ShownText } from './shown-text.ts';
import type { ZipPackage } from './zip-package.ts';

const WITH_SLIDE = /\/(notesSlide|diagramData)$/;
const BEHIND_SLIDE = /\/(slideLayout|slideMaster)$/;

/** Reads PresentationML, and gives the number of slides. What many slides share is read with the first of them. */
export function readPptx(files: ZipPackage, main: string, shown: ShownText): number | null {
  const related = new Relationships(files, main);
  const slides: string[] = [];
  let defaultLanguage: string | undefined;
  files.walk(main, {
    open(element) {
      // A section lists its slides again, under the same names.
      if (element.name === 'extLst') return 'skip';
      if (element.name === 'sldId') slides.push(related.partOf(element));
      else if (element.name === 'defRPr') defaultLanguage ??= element.attributes.get('lang');
    },
  });

  const seen = new Set<string>();
  const read = (path: string, isTemplate: boolean, depth: number): void => {
    if (seen.has(path)) return;
    seen.add(path);
    const named = readDrawing(files, path, shown, isTemplate);
    if (depth === 0) for (const part of named.parts(WITH_SLIDE)) read(part, false, 2);
    // A master names all of its layouts, also those that no slide uses.
    if (depth < 2) for (const part of named.parts(BEHIND_SLIDE)) read(part, true, depth + 1);
  };
  for (const [index, slide] of slides.entries()) {
    shown.page = index + 1;
    read(slide, false, 0);
  }
  shown.noteLanguages({ western: defaultLanguage });
  return slides.length;
}
