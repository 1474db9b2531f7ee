import { diffArrays } from 'diff';
import { withoutPassingText } from '../../read/passing-text.ts';
import { asLine, UNSPACED } from '../../read/word-counter.ts';

/** A stretch of text as it was and as it is, each with the same few words around what differs. */
export interface Passage {
  before: string;
  after: string;
}

/** Words, or where too many differ, sentences. Each keeps the space that follows it. */
const UNITS = [
  new RegExp(`${UNSPACED} ?|(?:(?!${UNSPACED})[^ ]){1,200} ?`, 'gu'),
  /[^.!?。！？]*[.!?。！？]+ ?|[^.!?。！？]+/g,
];
/** The time grows with its square. */
const MOST_DIFFERENCES = 1500;
/** How much of the same sentence shows on each side. */
const CONTEXT = 60;

type Piece = { text: string; added?: boolean; removed?: boolean };

function pieces(before: string, after: string): Piece[] {
  for (const unit of UNITS) {
    const split = (text: string): string[] => (text === '' ? [] : (`${text} `.match(unit) ?? []));
    const found = diffArrays(split(before), split(after), { maxEditLength: MOST_DIFFERENCES });
    if (found) return found.map(({ value, added, removed }) => ({ text: value.join(''), added, removed }));
  }
  return [
    { text: before, removed: true },
    { text: after, added: true },
  ];
}

/** The start of the sentence that `same` leaves open. */
function lead(same: string): string {
  const open =
    same
      .slice(-CONTEXT)
      .split(/[.!?] |[。！？] ?/)
      .at(-1) ?? '';
  return open.length === CONTEXT && same.length > CONTEXT ? open.replace(/^(?:\S{0,20} |[\udc00-\udfff]?)/, '…') : open;
}

const hasEnded = ({ before, after }: Passage): boolean =>
  [before, after].every((side) => /(?:^|[.!?。！？]) ?$/.test(side.slice(-2)));

/** The rest of the sentence that `same` goes on with. */
function rest(same: string): string {
  const start = same.slice(0, CONTEXT);
  const closed = /^.*?(?:[.!?] |[。！？])/.exec(start)?.[0];
  return closed ?? (same.length > CONTEXT ? start.replace(/(?: \S{0,20}|[\ud800-\udbff]?)$/, '…') : start);
}

/** What was taken out of a text and put in. A new clock or token alone makes no passage. */
export function passagesBetween(oldText: string, newText: string): Passage[] {
  const passages: Passage[] = [];
  let [open, same] = [null as Passage | null, ''];
  function close(): void {
    if (!open) return;
    const end = hasEnded(open) ? '' : rest(same);
    passages.push({ before: (open.before + end).trim(), after: (open.after + end).trim() });
    open = null;
  }
  for (const { text, added, removed } of pieces(asLine(oldText), asLine(newText))) {
    if (!added && !removed) {
      same = text;
      if ((open && hasEnded(open)) || same.length > CONTEXT || /[.!?] |[。！？]/.test(same)) close();
      continue;
    }
    const start = open ? same : lead(same);
    open = {
      before: (open?.before ?? '') + start + (removed ? text : ''),
      after: (open?.after ?? '') + start + (added ? text : ''),
    };
    same = '';
  }
  close();
  const steady = (text: string): string => asLine(withoutPassingText(text));
  return passages.filter(({ before, after }) => steady(before) !== steady(after));
}
