const WORD = '[a-z\\u00c0-\\u052f]{3,10}\\.?';
const DAY = String.raw`\d\d?(?:st|nd|rd|th|\.)?`;
const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const DATE = String.raw`${WEEKDAY}(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|${DAY} (?:de )?${WORD},? (?:de )?\d{4}|${WORD} ${DAY}(?:,? \d{4})?)`;
const ZONE = String.raw`(?: ?[ap]\.?m\b\.?)?(?: ?(?:z|utc|gmt|[a-z]{1,2}[sd]t|cet)\b)?(?: ?[+-]\d\d:?\d\d)?`;
const stamp = (time: string): string =>
  String.raw`(?:${DATE}(?:t|,? (?:at |um |- )?)?)?${time}${ZONE}(?:,? (?:on )?${DATE}| \d{4}\b)?`;
/** What comes before a time that tells of the page, and not of an event or opening hours. */
const CUE =
  "(?:generated|rendered|served|made|built|printed|retrieved|accessed|cached|loaded|refreshed|updated|as of|today is|today's date|it is now|time is|time now|(?:current|server|local) (?:time|date))(?: is| at| on| now)?:? ";

const CLOCKS = new RegExp(
  [
    stamp(String.raw`\d\d?:\d\d:\d\d(?:[.,]\d+)?`),
    `(?<=${CUE})(?:${stamp(String.raw`\d\d?:\d\d`)}|${DATE})`,
    String.raw`(?<=\b(?:in|took|time:?) )(?:\d+[.,]\d+ ?(?:s|secs?|seconds)|\d+(?:[.,]\d+)? ?(?:ms|milliseconds))\b`,
    String.raw`\b\d+ (?:sec(?:ond)?|min(?:ute)?|hour|day|week|month|year)s? ago\b`,
    String.raw`\d[\d,.]* (?:views|hits)\b|(?<=(?:viewed|accessed) )\d[\d,.]*(?= times)`,
    String.raw`(?<=\b(?:token|nonce|csrf|session|request|trace|ray)(?:[ _-]?id)?(?: is)?[:= ] ?)(?=[\w-]*\d)[\w+/=-]{8,}`,
  ].join('|'),
  'gi',
);
/** A UUID, a hexadecimal number, a mix with small letters, or a time in milliseconds. A code in capitals is content. */
const TOKENS =
  /\b(?:[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}|(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8,}|[\dA-F]{16,}(?<=[A-F]\d*)|(?=\w{10})(?=\w*?\d[a-zA-Z])(?=\w*?[a-z])[\w-]+|1[6-9]\d{11})\b/g;

/** Each match of the two above holds one of these. They are found many times faster, as nearly all start with a digit. */
const SIGN =
  /\d(?::\d\d|(?<=20\d\d)|(?<=\b(?=\w{8})[a-zA-Z_]{0,64}\d)| ?(?:m?s\b|sec|milli|views|hits|times|[dhmwy][a-z]+ ago))/g;
const [BEFORE_SIGN, AFTER_SIGN] = [60, 45];
/** So that no pattern has long to look, whatever the text. */
const LONGEST_PIECE = 2000;

/** The first white space from `index` on, if one is near. */
function wordEnd(text: string, index: number): number {
  return index + Math.max(0, text.slice(index, index + 200).search(/\s/));
}

/** A text without what differs from one request to the next: clocks, stop watches, counters and tokens. */
export function withoutPassingText(text: string): string {
  let [steady, done] = ['', 0];
  SIGN.lastIndex = 0;
  for (let sign = SIGN.exec(text); sign !== null; ) {
    const start = Math.max(done, text.lastIndexOf(' ', sign.index - BEFORE_SIGN), sign.index - 2 * BEFORE_SIGN);
    let end = start;
    for (
      ;
      sign !== null && (end === start || (sign.index - BEFORE_SIGN < end && end - start < LONGEST_PIECE));
      sign = SIGN.exec(text)
    )
      end = sign.index + AFTER_SIGN;
    end = Math.max(done, wordEnd(text, end));
    steady +=
      text.slice(done, start) + text.slice(start, end).replace(/\s+/g, ' ').replace(CLOCKS, '').replace(TOKENS, '');
    done = end;
  }
  return done === 0 ? text : steady + text.slice(done);
}
