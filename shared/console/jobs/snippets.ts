import type { SearchPlace } from '../../stored/search/search.ts';

/** A stretch of a file, and what matched in it. */
export interface Snippet {
  text: string;
  matches: string[];
  line?: number;
}

const MOST_SNIPPETS = 5;
const LONGEST = 400;
/** A shorter end and start may be alike by chance. */
const LEAST_OVERLAP = 20;

const bare = (snippet: string): string => snippet.replace(/^…|…$/g, '');

/** Both as one, if the second lies in the first or goes on from it. */
function joined(first: string, second: string): string | undefined {
  const [one, other] = [first.replace(/…$/, ''), bare(second)];
  if (one.includes(other)) return first;
  const start = other.slice(0, LEAST_OVERLAP);
  for (let at = one.indexOf(start); at >= 0; at = one.indexOf(start, at + 1))
    if (other.startsWith(one.slice(at))) return one.slice(0, at) + second.replace(/^…/, '');
  return undefined;
}

/** Adds a file's next place to its snippets, so that no text shows twice. */
export function addPlace(snippets: Snippet[], { snippet: text, match, line }: SearchPlace): void {
  const last = snippets.at(-1);
  const together = last && joined(last.text, text);
  if (last && together && last.text.length < LONGEST) last.text = together;
  const holder = together ? last : snippets.find((one) => one.text === text);
  if (!holder && snippets.length < MOST_SNIPPETS) snippets.push({ text, matches: [match], line });
  else if (holder?.text.includes(match) && !holder.matches.includes(match)) holder.matches.push(match);
}
