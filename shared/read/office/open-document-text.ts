import { attribute, type XmlElement, type XmlVisitor } from '../xml.ts';
import { formulaLink, formulaText } from './formula-link.ts';
import type { ShownText } from './shown-text.ts';

/** Comments, tracked deletions, pronunciations, descriptions, embedded files, and fields that only number or name a page. */
const UNSHOWN = new Set([
  ...['annotation', 'tracked-changes', 'ruby-text', 'desc', 'binary-data', 'object', 'forms', 'content-validations'],
  ...['note-citation', 'page-number', 'page-count', 'sheet-name', 'script'],
]);
const BREAKS = new Set(['p', 'h', 'line-break', 'tab']);
/** A shape's action, and the areas of an image map. */
const CLICKABLE = /^(event-listener|area-(rectangle|circle|polygon))$/;
const INPUTS = new Set(['control', 'content-control', 'text-input', 'drop-down']);
const PLACEHOLDERS = new Set(['title', 'subtitle', 'outline', 'notes', 'header', 'footer', 'date-time', 'page-number']);

const isParagraph = ({ name }: XmlElement): boolean => name === 'p' || name === 'h';

/** The file counts as a folder (OpenDocument 1.3, part 2, 3.7), so `../b.pdf` stands beside it. */
const targetOf = (element: XmlElement): string =>
  (attribute(element, 'href') ?? '').replace(/^\.\.\/(\.\.\/)?/, (_, further = './') => further);

function languageIn(properties: XmlElement, suffix: string): string | undefined {
  const [language, country] = ['language', 'country'].map((name) => attribute(properties, name + suffix));
  return (
    attribute(properties, `rfc-language-tag${suffix}`) ??
    (country && country !== 'none' ? `${language}-${country}` : language)
  );
}

/** Walks what an OpenDocument file shows. All three formats write text, links, tables and shapes alike. */
export class OpenDocumentText {
  /** Of the element in `office:body`. */
  bodyName = '';
  slides = 0;
  private readonly hiddenStyles = new Set<string>();
  /** The master pages that slides and sheets name, each with its first slide. */
  private readonly masters = new Map<string, number>();
  private readonly mastersOfStyles = new Map<string, string>();
  /** The open cells and rows, each with the place where its text starts. */
  private readonly starts = new Map<XmlElement, number>();
  private paragraphs = 0;

  constructor(private readonly shown: ShownText) {}

  /** For `styles.xml`, before the content. Its automatic styles have names that the content uses for others. */
  stylesVisitor(): XmlVisitor {
    return {
      open: (element) => {
        if (element.name === 'automatic-styles' || element.name === 'master-styles') return 'skip';
        this.noteStyle(element);
      },
    };
  }

  contentVisitor(): XmlVisitor {
    return this.visitor((element) => {
      if (element.parent?.name === 'body') this.bodyName ||= element.name;
      if (element.name === 'page' && element.parent?.name === 'presentation') {
        this.shown.page = ++this.slides;
        this.useMaster(attribute(element, 'master-page-name'));
      } else if (element.name === 'table')
        this.useMaster(this.mastersOfStyles.get(attribute(element, 'style-name') ?? ''));
      return false;
    });
  }

  /** For `styles.xml`, after the content: headers, footers, and what stands behind slides. */
  masterPagesVisitor(): XmlVisitor {
    this.hiddenStyles.clear();
    return this.visitor((element) => {
      if (element.name !== 'master-page')
        return (
          element.name === 'notes' ||
          element.name === 'handout-master' ||
          PLACEHOLDERS.has(attribute(element, 'class') ?? '')
        );
      const firstSlide = this.masters.get(attribute(element, 'name') ?? '');
      this.shown.page = firstSlide || 1;
      // A text reaches its master pages by chains of styles, and keeps no header that it does not use.
      return firstSlide === undefined && this.bodyName !== 'text';
    });
  }

  private useMaster(name: string | undefined): void {
    if (name !== undefined && !this.masters.has(name)) this.masters.set(name, this.slides);
  }

  private noteStyle(element: XmlElement): void {
    const { name, parent } = element;
    if (name === 'style') {
      const master = attribute(element, 'master-page-name');
      if (master) this.mastersOfStyles.set(attribute(element, 'name') ?? '', master);
    }
    if (name !== 'text-properties' || !parent) return;
    if (attribute(element, 'display') === 'none') this.hiddenStyles.add(attribute(parent, 'name') ?? '');
    // A text has defaults for its shapes too, which need not follow the language of its paragraphs.
    if (parent.name !== 'default-style') return;
    if (attribute(parent, 'family') === 'paragraph') this.shown.languages = {};
    const [western, asian, complex] = ['', '-asian', '-complex'].map((suffix) => languageIn(element, suffix));
    this.shown.noteLanguages({ western, asian, complex });
  }

  private isHidden(element: XmlElement): boolean {
    const { name, attributes, parent } = element;
    // In a paragraph, `title` is a field that shows the file's.
    if (UNSHOWN.has(name) || (name === 'title' && element.prefix === 'svg') || name.endsWith('-source')) return true;
    if (attributes.size === 0) return false;
    if (name === 'span' || isParagraph(element)) return this.hiddenStyles.has(attribute(element, 'style-name') ?? '');
    const mayBeOff = name === 'section' || parent?.name === 'master-page';
    return mayBeOff && /^(none|false)$/.test(attribute(element, 'display') ?? '');
  }

  private visitor(isSkipped: (element: XmlElement) => boolean): XmlVisitor {
    this.paragraphs = 0;
    return {
      open: (element) => {
        this.noteStyle(element);
        if (isSkipped(element) || this.isHidden(element)) return 'skip';
        this.open(element);
      },
      text: (text, { name }) => {
        // A slide's footer is declared once, apart from the slides.
        if (name === 'footer-decl' || name === 'header-decl') this.shown.add(`${text}\n`);
        else if (this.paragraphs > 0) this.shown.add(text);
      },
      close: (element) => this.close(element),
    };
  }

  private open(element: XmlElement): void {
    const { shown } = this;
    const { name } = element;
    if (isParagraph(element)) this.paragraphs++;
    if (BREAKS.has(name)) shown.add('\n');
    else if (name === 's') shown.add(' ');
    else if (name === 'image') shown.addPicture();
    else if (name === 'table-cell' || name === 'table-row') this.starts.set(element, shown.position);
    else if (name === 'a') shown.beginLink(targetOf(element));
    else if (CLICKABLE.test(name) && element.prefix !== 'script' && attribute(element, 'action') !== 'execute')
      shown.addLink(targetOf(element), '');
    else if (INPUTS.has(name) || (name.startsWith('fieldmark') && /\.FORM/.test(attribute(element, 'type') ?? '')))
      shown.hasForm = true;
    // A shape can be clicked whatever it shows.
    if (element.parent?.name === 'a' && element.parent.prefix === 'draw') shown.markClickable();
  }

  private close(element: XmlElement): void {
    const { shown } = this;
    if (element.name === 'a') shown.endField();
    if (isParagraph(element)) {
      this.paragraphs--;
      shown.add('\n');
    }
    const start = this.starts.get(element);
    if (start === undefined) return;
    this.starts.delete(element);
    if (element.attributes.size === 0) return;
    const formula = attribute(element, 'formula');
    if (formula && shown.since(start).trim() === '') shown.add(`${formulaText(formula) ?? ''}\n`);
    if (formula) shown.addLink(formulaLink(formula, shown.since(start)), shown.since(start));
    // Neighbours that are alike are written once.
    const times = Number(attribute(element, `number-${element.name === 'table-row' ? 'rows' : 'columns'}-repeated`));
    if (times > 1) shown.repeatSince(start, times - 1);
  }
}
