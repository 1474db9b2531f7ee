const WORD = '[a-z\\u00c0-\\u052f]{3,10}\\.?';
const DAY = String.raw`\d\d?(?:st|nd|rd|th|\.)?`;
const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const DATE_IN_DIGITS = String.raw`\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{2,4}`;
const DATE_IN_WORDS = String.raw`${DAY} (?:de )?${WORD},? (?:de )?\d{4}|${WORD} ${DAY}(?:,? \d{4})?`;
const DATE = `${WEEKDAY}(?:${DATE_IN_DIGITS}|${DATE_IN_WORDS})`;
const ZONE = String.raw`(?: ?[ap]\.?m\b\.?)?(?: ?(?:z|utc|gmt|[a-z]{1,2}[sd]t|cet)\b)?(?: ?[+-]\d\d:?\d\d)?`;
const stamp = (time: string): string =>
  String.raw`(?:${DATE}(?:t|,? (?:at |um |- )?)?)?${time}${ZONE}(?:,? (?:on )?${DATE}| \d{4}\b)?`;
/** What "is served" or "must be made" at some time is an event. */
const MADE = String.raw`generated|rendered|cached|(?<!\b(?:be|is|are) )(?:served|made|built|printed|retrieved|accessed|loaded|refreshed|updated)`;
const NOW = "today is|today's date|it is now|time is|time now|(?:current|server|local) (?:time|date)";
/** What comes before a time that tells of the page. */
const CUE = `(?:${MADE}|${NOW})(?: is| at| on| now)?:? `;

const TO_THE_SECOND = new RegExp(stamp(String.raw`\d\d?:\d\d:\d\d(?:[.,]\d+)?`), 'gi');
/** With a date alone, "as of" mostly says when a rule starts. */
const AFTER_CUE = new RegExp(`(?:${CUE}|as of:? )${stamp(String.raw`\d\d?:\d\d`)}|${CUE}${DATE}`, 'gi');
const STOP_WATCH = String.raw`(?<=\b(?:in|took|time:?) [\d,.]{1,16})(?:(?<=[.,]\d{1,15}) ?(?:s|secs?|seconds)| ?(?:ms|milliseconds))`;
const AGE = ' (?:sec|min|hour|day|week|month|year)[a-z]* ago';
const COUNTER = String.raw` views| hits|(?<=(?:viewed|accessed) [\d,.]{1,16}) times`;
const FIGURES = new RegExp(String.raw`\d[\d,.]{0,15}(?:${STOP_WATCH}|${AGE}|${COUNTER})\b`, 'gi');
const NAMED_TOKEN =
  /\b(?:token|nonce|csrf|session|request|trace|ray)(?:[ _-]?id)?(?: is)?[:= ] ?(?=[\w-]{0,64}\d)[\w+/=-]{8,}/gi;
const UUID = String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`;
const HEXADECIMAL = String.raw`(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8,}|[\dA-F]{16,}(?<=[A-F]\d*)`;
/** It needs small letters, since a code in capitals is content. */
const MIX = String.raw`(?=\w{10})(?=\w{0,64}?\d[a-zA-Z])(?=\w{0,64}?[a-z])[\w-]+`;
const MILLISECONDS = String.raw`1[6-9]\d{11}`;
/** An e-mail address is content. */
const TOKENS = new RegExp(String.raw`\b(?:${UUID}|${HEXADECIMAL}|${MIX}|${MILLISECONDS})\b(?![\w.-]{0,64}@)`, 'g');

/** Each match of those above holds one of these. They are found many times faster, as nearly all start with a digit. */
const SIGN =
  /\d(?::\d\d|(?<=20\d\d)|(?<=\b(?=\w{8})[a-zA-Z_]{0,64}\d)| ?(?:m?s\b|sec|milli|views|hits|times|[dhmwy][a-z]+ ago))/g;
const [BEFORE_SIGN, AFTER_SIGN, LONGEST_WORD] = [70, 35, 200];
/** So that no pattern has long to look, whatever the text. */
const LONGEST_PIECE = 2000;

/** The first white space from `from` on, or `from` itself if there is none before `to`. */
const wordEnd = (text: string, from: number, to: number): number =>
  from + Math.max(0, text.slice(from, to).search(/\s/));

function steadyPiece(piece: string): string {
  const line = piece.replace(/\s{2,}|[^\S ]/g, ' ');
  const timeless = /:\d\d:/.test(line) ? line.replace(TO_THE_SECOND, '') : line;
  const steady = timeless.replace(AFTER_CUE, '').replace(FIGURES, '').replace(NAMED_TOKEN, '').replace(TOKENS, '');
  return steady.length === line.length ? piece : steady;
}

/** A text without what differs from one request to the next: clocks, stop watches, counters and tokens. */
export function withoutPassingText(text: string): string {
  // Most texts have none, and are not copied.
  let [steady, copied, end] = ['', 0, 0];
  SIGN.lastIndex = 0;
  for (let sign = SIGN.exec(text); sign !== null; ) {
    const start = Math.max(end, sign.index > BEFORE_SIGN ? wordEnd(text, sign.index - BEFORE_SIGN, sign.index) : 0);
    do {
      end = Math.max(end, sign.index + AFTER_SIGN);
      sign = SIGN.exec(text);
    } while (sign !== null && sign.index - BEFORE_SIGN < end && end - start < LONGEST_PIECE);
    end = wordEnd(text, end, end + LONGEST_WORD);
    const piece = text.slice(start, end);
    const kept = steadyPiece(piece);
    if (kept !== piece) [steady, copied] = [steady + text.slice(copied, start) + kept, end];
  }
  return copied === 0 ? text : steady + text.slice(copied);
}
