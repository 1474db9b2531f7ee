import type { Pattern, Stretch } from './pattern.ts';
import { withinTimeLimit } from './time-limit.ts';

/** A text, and where it matches. */
export interface Hits {
  url: string;
  text: string;
  stretches: Stretch[];
  isMarkup?: boolean;
}

const RUNAWAY_ADVICE = 'Avoid a repeat within a repeat, as in (a+)+, and a leading .*';

/** Of several ways to read one text, that with the most matches. */
export function bestHits(url: string, readings: string[], pattern: Pattern, isMarkup = false): Hits[] {
  let best: Hits | undefined;
  for (const [at, text] of readings.entries()) {
    const stretches = readings.indexOf(text) < at ? [] : pattern.find(text);
    if (stretches.length > (best?.stretches.length ?? 0)) best = { url, text, stretches, isMarkup };
  }
  return best ? [best] : [];
}

/** Each file's hits. Several files share one time limit, since starting its clock costs more than searching a page. */
export function hitsAmong<File extends { url: string; text: { length: number } }>(
  files: File[],
  { mayRunAway }: Pattern,
  hitsOf: (file: File) => Hits[],
): Hits[][] {
  let current: File | undefined;
  const work = (): Hits[][] =>
    files.map((file) => {
      current = file;
      return hitsOf(file);
    });
  if (!mayRunAway) return work();
  const length = files.reduce((sum, { text }) => sum + text.length, 0);
  const complaint = (): string =>
    `The pattern took too long on ${current?.url}, and the search was stopped. ${RUNAWAY_ADVICE}`;
  return withinTimeLimit(length, work, complaint);
}
