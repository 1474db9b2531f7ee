import {
  type Document,
  type ErrorCode,
  isAlias,
  isScalar,
  type ParsedNode,
  parseAllDocuments,
  type Scalar,
  visit,
} from 'yaml';
import { CensusError } from '../model/census-error.ts';

const MOST_ALIASES = 100;
const MOST_DEPTH = 20;

const QUOTE_IT = 'put the value in quotes';
const UNQUOTED_STAR = `a value that starts with * is an alias in YAML; ${QUOTE_IT}`;
const UNQUOTED_BANG = `a value that starts with ! is a tag in YAML; ${QUOTE_IT}`;
const TOO_DEEP = `lists and maps are nested more than ${MOST_DEPTH} deep`;
const MISALIGNED = `check the indentation and the space after each colon; if a value holds ": ", ${QUOTE_IT}`;

/** Our own words, because the parser's quote the source, which may hold a secret. */
const SYNTAX_FAULTS: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: `a value that starts with * or & has a meaning in YAML; ${QUOTE_IT}`,
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts an escape; write it twice',
  BAD_INDENT: 'the indentation is uneven, or a bracket before it is not closed',
  BAD_SCALAR_START: `a value starts with a character that YAML reserves; ${QUOTE_IT}`,
  BLOCK_AS_IMPLICIT_KEY: MISALIGNED,
  BLOCK_IN_FLOW: 'a comma or a closing bracket is missing',
  MISSING_CHAR: 'a quote, bracket, comma, colon or dash is missing here or just before',
  MULTILINE_IMPLICIT_KEY: MISALIGNED,
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: 'YAML is indented with spaces, not tabs',
  TAG_RESOLVE_FAILED: UNQUOTED_BANG,
  UNEXPECTED_TOKEN: `unexpected text; check the commas, brackets and indentation, or ${QUOTE_IT}`,
};

const JSON_START = /^\s*(\/[/*]|\{\s*("|\/[/*]))/;
const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*"?|'[^'\n]*'|:\/\/[^\s,\]}]*)|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** JSON is YAML once its comments are spaces. Every position stays where it was. */
function withoutJsonComments(text: string): string {
  return text.replace(STRING_OR_COMMENT, (whole, kept?: string) => kept ?? whole.replace(/./g, ' '));
}

/** Text copied from a web page brings its code fence along, and no-break spaces where YAML needs plain ones. */
function withoutPasteMarks(text: string): string {
  return text
    .replace(/^```\w*[ \t]*$/gm, '')
    .replace(/^[ \u00a0-]*("?[\w-]+"?:[ \u00a0]*)?/gm, (start) => start.replaceAll('\u00a0', ' '));
}

/** A settings file's syntax tree. Every scalar is still the text that was typed. */
export class SettingsDocument {
  readonly root: ParsedNode | null;
  readonly isJson: boolean;
  readonly #path: string;
  readonly #text: string;
  readonly #aliased = new Map<unknown, ParsedNode>();

  constructor(path: string, source: string) {
    const text = withoutPasteMarks(source.replace(/\r\n?/g, '\n'));
    this.isJson = JSON_START.test(text);
    this.#path = path;
    this.#text = this.isJson ? withoutJsonComments(text) : text;

    const notText = text.search(/[\0\ufffd]/);
    if (notText >= 0) throw this.#faultAt(notText, 'this is not UTF-8 text; save the file as UTF-8');
    const wide = text.search(/^(\u3000+\S|[\w-]+：)/m);
    if (wide >= 0) throw this.#faultAt(wide, 'a full-width space or colon stands where a plain one is needed');

    const [document, second] = this.#parse();
    if (second) throw this.#faultAt(second.range[0], 'a second document starts here; keep one');
    if (document) this.#checkNodes(document);
    this.root = document?.contents ?? null;
  }

  /** The node itself or, for an alias, the node it stands for. */
  resolve(node: ParsedNode | null): ParsedNode | null {
    return this.#aliased.get(node) ?? node;
  }

  spansLines(node: ParsedNode): boolean {
    return this.#text.slice(node.range[0], node.range[1]).includes('\n');
  }

  lineOf(node: ParsedNode): number {
    return this.#lineAt(node.range[0]);
  }

  fault(node: ParsedNode, cause: string): CensusError {
    return this.#faultAt(node.range[0], cause);
  }

  #lineAt(offset: number): number {
    return this.#text.slice(0, Math.min(offset, this.#text.trimEnd().length)).split('\n').length;
  }

  #faultAt(offset: number, cause: string): CensusError {
    return new CensusError(`${this.#path}, line ${this.#lineAt(offset)}: ${cause}`);
  }

  #parse(): Document.Parsed[] {
    let documents: Document.Parsed[];
    try {
      documents = parseAllDocuments(this.#text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
    } catch (error) {
      throw error instanceof RangeError ? new CensusError(`${this.#path}: ${TOO_DEEP}`) : error;
    }
    for (const { errors } of documents) {
      const [first] = errors;
      if (!first) continue;
      const isStar = this.#text[first.pos[0]] === '*';
      throw this.#faultAt(
        first.pos[0],
        isStar ? UNQUOTED_STAR : (SYNTAX_FAULTS[first.code] ?? 'this is not YAML or JSON'),
      );
    }
    return documents.filter(({ contents }) => contents !== null && !(isBlank(contents) && !contents.anchor));
  }

  /** Finds the aliases' targets, and the values that YAML would silently take for something else. */
  #checkNodes(document: Document.Parsed): void {
    const anchors = new Map<string, ParsedNode>();
    visit(document, {
      Node: (_, found, ancestors) => {
        const node = found as ParsedNode;
        if (ancestors.length > MOST_DEPTH) throw this.fault(node, TOO_DEEP);
        if (isAlias(node)) {
          const target = anchors.get(node.source);
          if (!target) throw this.fault(node, UNQUOTED_STAR);
          this.#aliased.set(node, target);
          if (this.#aliased.size > MOST_ALIASES) throw this.fault(node, `there are over ${MOST_ALIASES} aliases`);
          return;
        }
        if (node.tag?.startsWith('!')) throw this.fault(node, UNQUOTED_BANG);
        if (!node.anchor) return;
        if (isBlank(node)) throw this.fault(node, `a value that starts with & is an anchor in YAML; ${QUOTE_IT}`);
        anchors.set(node.anchor, node);
      },
    });
  }
}

function isBlank(node: ParsedNode): node is Scalar.Parsed {
  return isScalar(node) && node.source === '';
}
