import { unescape as percentDecode } from 'node:querystring';
import { loosePath, PROBE_NAME } from './page-name.ts';
import { targetOf } from './url-parts.ts';

/** So many letters of a word count, which leaves most endings out. */
const STEM = 4;
const FILLER = /^(?:the|and|for|with|how|from)$/;

function stemsIn(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return (plain.match(/\p{L}{3,}/gu) ?? []).flatMap((word) => (FILLER.test(word) ? [] : word.slice(0, STEM)));
}

/** Whether a path says enough of its page for that to be held against it, as `/recipes/plum-jam` does. */
export const isDescriptive = (url: string): boolean => stemsIn(loosePath(url)).length >= 3;

/** Whether a text has a word of the URL's path. Nothing is about a made-up name. */
export function mentionsPath(text: string, url: string): boolean {
  const said = new Set(stemsIn(text));
  return !url.includes(PROBE_NAME) && stemsIn(loosePath(url)).some((stem) => said.has(stem));
}

/** Whether a redirect's target has a word of the path that was asked for, if only as the way back. */
export const recallsPath = (target: string, url: string): boolean => mentionsPath(percentDecode(targetOf(target)), url);
