import { compile, selectAll } from 'css-select';
import { parseDocument } from 'htmlparser2';
import { parse } from 'parse5';
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';
import { CensusError } from '../../model/census-error.ts';
import { excerpt } from '../../read/excerpt.ts';
import { htmlTag, Trait } from '../../read/html/tags.ts';
import { dialectOf } from '../../read/markdown/dialect.ts';
import { renderMarkdown } from '../../read/markdown/render.ts';
import { asLine } from '../../read/word-counter.ts';
import { markupWork, type PageMarkup } from './markup.ts';
import { mayMatchTest } from './selector-needs.ts';
import { withinTimeLimit } from './time-limit.ts';

type Node = Htmlparser2TreeAdapterMap['node'];
type Element = Htmlparser2TreeAdapterMap['element'];

const START_TAG_LENGTH = 300;
const SNIPPET_TEXT = 120;
const NEVER_SHOWN = ['script', 'style', 'template'];

/** A space stands where a block parts words. The text of a script counts only if that is what was selected. */
function textOf(element: Element): string {
  let text = '';
  const waiting: (Node | ' ')[] = element.children.toReversed();
  for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
    if (node === ' ') text += node;
    else if (node.type === 'text') text += node.data;
    else if ('children' in node && !('name' in node && NEVER_SHOWN.includes(node.name))) {
      const edge = 'name' in node && htmlTag(node.name).traits & Trait.partsWords ? ' ' : '';
      text += edge;
      if (edge) waiting.push(edge);
      for (const child of node.children.toReversed()) waiting.push(child);
    }
  }
  return asLine(text);
}

function treeOf({ url, text: markup, isMarkdown, isXhtml }: PageMarkup): Node {
  if (isXhtml) return parseDocument(markup, { recognizeSelfClosing: true, recognizeCDATA: true });
  // A browser's tree, with its implied elements such as `tbody`. As in the crawl, scripts are off.
  return parse(isMarkdown ? renderMarkdown(markup, dialectOf(url, {})).html : markup, {
    treeAdapter: adapter,
    scriptingEnabled: false,
  });
}

/** Gives a function that finds a selector's elements in a page: the text of each, and its start tag with some of that. */
function selectorOf(css: string): (page: PageMarkup) => { match: string; snippet: string }[] {
  if (css.trim() === '') throw new CensusError('The selector is empty.');
  try {
    compile(css, { relativeSelector: false });
  } catch (error) {
    throw new CensusError(`The selector is not valid CSS: ${(error as Error).message.replace(/\.?$/, '.')}`);
  }
  return (page) =>
    selectAll<Node, Element>(css, treeOf(page)).map((element) => {
      const match = textOf(element);
      const attributes = Object.entries(element.attribs).map(([name, value]) => ` ${name}="${value}"`);
      const startTag = excerpt(element.name + attributes.join(''), START_TAG_LENGTH);
      return {
        match,
        snippet: `<${startTag}>${excerpt(match, SNIPPET_TEXT)}${match.length > SNIPPET_TEXT ? '…' : ''}`,
      };
    });
}

export const selection = markupWork('select', (css: string) => {
  const [select, mayMatch] = [selectorOf(css), mayMatchTest(css)];
  return (pages) =>
    pages.map((page) => {
      const { url, text, isMarkdown } = page;
      const complaint = (): string => `The selector took too long on ${url}, and the search was stopped.`;
      const found = isMarkdown || mayMatch(text) ? withinTimeLimit(text.length, () => select(page), complaint) : [];
      return { url, found };
    });
});
