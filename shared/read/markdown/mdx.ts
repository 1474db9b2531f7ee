import type MarkdownIt from 'markdown-it';

type Markdown = InstanceType<typeof MarkdownIt>;

/** One that holds only `#id` names the heading before it, and stays. */
const COMMENT = /\{\s*\/\*(?!\s*#[^\s*]+\s*\*\/\})(?:(?!\*\/).)*\*\/\s*\}|<!--.*?-->/gs;
const CODE = /^[ \t>]*(`{3,}|~{3,}).*?(?:\n[ \t>]*\1|$(?!\n))|(?<!`)(`+)(?!`)(?:(?!\n\n).)+?(?<!`)\2(?!`)/gms;
const CODE_OR_COMMENT = new RegExp(`${CODE.source}|(${COMMENT.source})`, CODE.flags);
const MODULE_CODE = /^(import|export)\s/;
const TAG_START = /<\/?([A-Za-z][\w.:-]*)(?=[\s/>])|<\/?(?=>)/y;
const ATTRIBUTE = /\s*(?:([\w:.-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(?=\{)))?|(?=\{))/y;
const TAG_END = /\s*\/?>/y;
const LITERAL = /^\{\s*(["'`])([^"'`$\\]*)\1\s*\}$/;

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** The expression that starts at `start`, with its braces. Empty if it never ends. */
function expressionAt(text: string, start: number): string {
  for (let [end, depth] = [start, 0]; end < text.length; end++) {
    depth += Number(text[end] === '{') - Number(text[end] === '}');
    if (depth === 0) return text.slice(start, end + 1);
  }
  return '';
}

/** A JSX tag as HTML, and where it ends. What only a program could work out is left out: expressions, and what a component does. */
function tagAt(text: string, start: number): { html: string; end: number } | null {
  const opening = matchAt(TAG_START, text, start);
  if (!opening) return null;
  const isElement = /^[a-z][a-z\d]*$/.test(opening[1] ?? '');
  let html = isElement ? opening[0] : opening[0].replace(/[\w.:-]*$/, 'div');
  for (let end = start + opening[0].length; ; ) {
    const closing = matchAt(TAG_END, text, end);
    if (closing) return { html: html + closing[0], end: end + closing[0].length };
    const attribute = matchAt(ATTRIBUTE, text, end);
    if (!attribute) return null;
    const [written, name, ...quoted] = attribute;
    const expression = text[end + written.length] === '{' ? expressionAt(text, end + written.length) : '';
    if (written + expression === '') return null;
    const value = quoted.find((one) => one !== undefined) ?? LITERAL.exec(expression)?.[2];
    const isKept = name !== undefined && value !== undefined && (isElement || name === 'id');
    html += (written + expression).replace(/[^\n]/g, '') + (isKept ? ` ${name}="${value.replace(/["\n]/g, ' ')}"` : '');
    end += written.length + expression.length;
  }
}

/** Makes a parser read MDX (https://mdxjs.com/docs/what-is-mdx/): no indented code, and Markdown within tags too. */
export function mdx(markdown: Markdown): void {
  markdown.disable(['code', 'html_block', 'html_inline']);
  markdown.core.ruler.after('normalize', 'mdx_comments', (state) => {
    const blanked = (all: string, ...groups: string[]): string => (groups[2] ? all.replace(/[^\n]/g, '') : all);
    state.src = state.src.replace(CODE_OR_COMMENT, blanked);
  });
  markdown.block.ruler.before('table', 'mdx_module', (state, start, end) => {
    if (state.level > 0 || !MODULE_CODE.test(state.getLines(start, start + 1, 0, true))) return false;
    // An empty line ends it, unless a bracket is open.
    let open = 0;
    for (state.line = start; state.line < end && (open > 0 || !state.isEmpty(state.line)); state.line++) {
      const code = state.getLines(state.line, state.line + 1, 0, false).replace(/(["'`]).*?\1/g, '');
      open += code.split(/[{([]/).length - code.split(/[})\]]/).length;
    }
    return true;
  });
  markdown.inline.ruler.before('autolink', 'mdx_tag', (state, isSilent) => {
    const tag = state.src[state.pos] === '<' ? tagAt(state.src, state.pos) : null;
    if (!tag || tag.end > state.posMax) return false;
    if (!isSilent) state.push('html_inline', '', 0).content = tag.html;
    state.pos = tag.end;
    return true;
  });
}
