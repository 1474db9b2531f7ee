import { type Document, type ErrorCode, isScalar, type LineCounter, type Node, parseAllDocuments, visit } from 'yaml';

const MOST_ALIASES = 100;
const MOST_DEPTH = 20;

const QUOTE_IT = 'put the value in quotes';
const UNQUOTED_STAR = `a value that starts with * is an alias in YAML; ${QUOTE_IT}`;
const UNQUOTED_BANG = `a value that starts with ! is a tag in YAML; ${QUOTE_IT}`;
const MISALIGNED = `check the indentation and the space after each colon; if a value holds ": ", ${QUOTE_IT}`;
export const TOO_DEEP = `lists and maps are nested more than ${MOST_DEPTH} deep`;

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

/** Where a file is wrong, and for a repeated key, where it first stood. */
export class Refusal extends Error {
  offset = 0;
  earlier: number | undefined;
}

export function refuse(at: Node | number, cause: string, earlier?: Node): never {
  const offset = typeof at === 'number' ? at : at.range?.[0];
  throw Object.assign(new Refusal(cause), { offset, earlier: earlier?.range?.[0] });
}

/** The syntax tree of YAML or JSON, without aliases. Every scalar is still the text that was typed. */
export function parseDocument(source: string, lineCounter: LineCounter): Node | undefined {
  // Text copied from a web page brings its code fence along, and no-break spaces where YAML needs plain ones.
  const pasted = source
    .replace(/\r\n?/g, '\n')
    .replace(/^```\w*[ \t]*$/gm, '')
    .replace(/^[ \u00a0-]*("?[\w-]+"?:[ \u00a0]*)?/gm, (start) => start.replaceAll('\u00a0', ' '))
    .replace(/^( +\p{L}[^:\n]*:)\u00a0(?=\s*(['"[/]|$))/gmu, '$1 ');
  // JSON is YAML once its comments are spaces.
  const isJson = JSON_START.test(pasted);
  const text = isJson ? pasted.replace(STRING_OR_COMMENT, (all, kept) => kept ?? all.replace(/./g, ' ')) : pasted;
  const documents = parseAllDocuments(text, {
    schema: 'failsafe',
    uniqueKeys: false,
    keepSourceTokens: true,
    lineCounter,
  });

  const notText = pasted.search(/[\0\ufffd]/);
  if (notText >= 0) refuse(notText, 'this is not UTF-8 text; save the file as UTF-8');
  const wide = pasted.search(/^(\u3000+\S|[\w-]+：)/m);
  if (wide >= 0) refuse(wide, 'a full-width space or colon stands where a plain one is needed');
  for (const { code, pos } of documents.flatMap(({ errors }) => errors)) {
    const cause = text[pos[0]] === '*' ? UNQUOTED_STAR : (SYNTAX_FAULTS[code] ?? 'this is not YAML or JSON');
    refuse(Math.min(pos[0], text.trimEnd().length), cause);
  }
  const [document, second] = documents.filter(({ contents }) => contents && (contents.anchor || !isBlank(contents)));
  if (second) refuse(second.range[0], 'a second document starts here; keep one');
  if (document) resolveNodes(document, isJson);
  return document?.contents ?? undefined;
}

/** Puts each alias's target in its place, and refuses the values that YAML would silently take for something else. */
function resolveNodes(document: Document, isJson: boolean): void {
  const anchors = new Map<string | undefined, Node>();
  let aliases = 0;
  visit(document, {
    Alias: (_, alias) => {
      if (++aliases > MOST_ALIASES) refuse(alias, `there are over ${MOST_ALIASES} aliases`);
      return anchors.get(alias.source) ?? refuse(alias, UNQUOTED_STAR);
    },
    Value: (_, node, ancestors) => {
      if (anchors.get(node.anchor) === node) return visit.SKIP;
      if (ancestors.length > MOST_DEPTH) refuse(node, TOO_DEEP);
      if (node.tag?.startsWith('!')) refuse(node, UNQUOTED_BANG);
      if (node.anchor && isBlank(node)) refuse(node, `a value that starts with & is an anchor in YAML; ${QUOTE_IT}`);
      if (node.anchor) anchors.set(node.anchor, node);
      if (isJson && isScalar(node) && node.type === 'PLAIN' && node.source === 'null') node.source = '';
    },
  });
}

function isBlank(node: Node): boolean {
  return isScalar(node) && node.source === '';
}
