import { unescape as percentDecode } from 'node:querystring';
import { UnreadDocument } from '../../model/document.ts';
import { walkXml, type XmlElement } from '../xml.ts';
import type { ZipPackage } from './zip-package.ts';

/** Word's own are under 50 characters. Each relationship costs time in step with its part's name. */
const LONGEST_PART_NAME = 1000;

/** `r:id`. A slide also has a plain `id`, which is something else. */
const idOf = ({ attributes }: XmlElement): string => [...attributes].find(([name]) => name.endsWith(':id'))?.[1] ?? '';

/** What one part of an Office Open XML file names (ECMA-376, part 2). `/` is the file itself. */
export class Relationships {
  private readonly all: { type: string; target: string }[] = [];
  private readonly byId = new Map<string, { type: string; target: string }>();

  constructor(
    files: ZipPackage,
    private readonly path: string,
  ) {
    if (path.length > LONGEST_PART_NAME) throw new UnreadDocument('document-damaged');
    const isWhole = walkXml(files.xml(path.replace(/[^/]*$/, '_rels/$&.rels')), {
      open: ({ attributes }) => {
        const [id = '', type = '', target = ''] = ['Id', 'Type', 'Target'].map((name) => attributes.get(name));
        this.all.push({ type, target });
        this.byId.set(id, { type, target });
      },
    });
    if (!isWhole) throw new UnreadDocument('document-damaged');
  }

  get hasLinks(): boolean {
    return this.all.some(({ type }) => type.endsWith('/hyperlink'));
  }

  /** Where an element leads; empty unless it is a hyperlink. */
  linkOf(element: XmlElement): string {
    const found = this.byId.get(idOf(element));
    return found?.type.endsWith('/hyperlink') ? found.target : '';
  }

  /** The part that an element names. */
  partOf(element: XmlElement): string {
    return this.resolve(this.byId.get(idOf(element))?.target ?? '/');
  }

  parts(types: RegExp): string[] {
    return this.all.filter(({ type }) => types.test(type)).map(({ target }) => this.resolve(target));
  }

  private resolve(target: string): string {
    return percentDecode(new URL(target, `file://${this.path}`).pathname).toLowerCase();
  }
}
