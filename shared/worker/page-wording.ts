import { unescape as percentDecode } from 'node:querystring';
import type { Wording } from '../model/visit.ts';
import { hash32 } from '../tables/fingerprint-set.ts';
import { isCalendarWord } from '../url/calendar-words.ts';
import { targetOf } from '../url/url-parts.ts';
import { maskTokens } from '../url/url-shapes.ts';
import { withoutOwnUrl } from './text-hashes.ts';

/** V8 calls out of a pattern for each character that it tests against a Unicode class, so ASCII is settled first. */
const RUN = String.raw`(?:[a-z\d]|(?![\0-\x7f])[\p{L}\p{M}\p{N}]){1,64}`;
const TERM = new RegExp(`${RUN}(?:[-.,:/]${RUN}){0,15}|[.!?。]`, 'gu');
const JOINT = /[-.,:/]/;
const SENTENCE_END = /^[.!?。]$/;
const SHORTEST_SENTENCE = 6;
const DURATION = /\b\d{1,9}(?:[.,]\d{1,20})? ?(?:m?s|secs?|(?:milli)?seconds)\b/g;
/** A year or a date, a day of the month, a time of day, a Unix time, or a long mix of letters and digits. */
const DATE_OR_TOKEN =
  /^(?:1[6-9]|2\d)\d\d(?:$|[-/.]w?\d\d?(?:$|[-/.]\d))|^\d\d?[-/.](?:\d\d?[-/.]\d+|\d{4})$|^\d\d?(?:st|nd|rd|th)$|\d:\d\d|^1\d{9}(?:\d{3})?$|^(?=.{8})(?=.*\d[a-z])/;
/** A page that says more than this is judged by its `shapeHash`. */
const MOST_HASHES = 10_000;

/** What a page says, less what changes by itself from page to page: dates, times, tokens and its URL's numbers. */
export function wordingOf(url: string, visibleText: string): Wording | undefined {
  const target = percentDecode(targetOf(maskTokens(url))).toLowerCase();
  const ownNumbers = new Set(target.match(/\d+/g));
  const text = withoutOwnUrl(url, visibleText).toLowerCase().replace(DURATION, '');
  const [words, figures, sentences] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const whole: string[] = [];
  let sentence: string[] = [];
  const addWord = (word: string): void => {
    if (isCalendarWord(word)) return;
    words.add(word);
    whole.push(word);
    if (!target.includes(word)) sentence.push(word);
  };
  for (const [term] of text.matchAll(TERM)) {
    if (SENTENCE_END.test(term)) {
      if (sentence.length >= SHORTEST_SENTENCE) sentences.add(sentence.join(' '));
      sentence = [];
    } else if (!/\d/.test(term)) {
      if (JOINT.test(term)) term.split(JOINT).forEach(addWord);
      else addWord(term);
    } else if (!DATE_OR_TOKEN.test(term) && !term.match(/\d+/g)?.every((digits) => ownNumbers.has(digits))) {
      (/^\p{L}{2,}-?\d+$/u.test(term) ? words : figures).add(term);
      whole.push(term);
    }
    if (words.size + figures.size + sentences.size > MOST_HASHES) return undefined;
  }
  const hashes = (texts: Set<string>): number[] => [...texts].map(hash32);
  return { words: hashes(words), figures: hashes(figures), sentences: hashes(sentences), whole: hash32(whole.join()) };
}
