/** Characters that GitHub's runner may pass over when it looks for a command, as .NET compares text by culture. */
const UNSEEN = String.raw`[\p{Cf}\p{DI}]*`;
const COMMAND_AT_START = new RegExp(String.raw`^([\s\p{Cf}\p{DI}]*:)(?=${UNSEEN}:)`, 'u');
const COMMAND_ANYWHERE = new RegExp(String.raw`#(?=${UNSEEN}#${UNSEEN}(?:vso)?\[)`, 'gu');
const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
/** `JSON.stringify` escapes the others. */
const CONTROL_IN_JSON = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;
/** Most lines have none of this, and a list may have 100,000. */
const NEEDS_CARE = /[^ -~]|::|##/;

/** One line, in which a site's text can neither steer the terminal nor form a CI runner's command (`::`, `##[`). */
export function printable(text: string): string {
  if (!NEEDS_CARE.test(text)) return text;
  return text.replace(CONTROL, ' ').replace(COMMAND_AT_START, '$1 ').replace(COMMAND_ANYWHERE, '# ');
}

export const printableLines = (text: string): string => text.split('\n').map(printable).join('\n');

/** As safe, and it loses nothing: no line of JSON starts with a colon, and any character may be escaped. */
export function printableJson(value: unknown): string {
  const escaped = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, 2).replace(CONTROL_IN_JSON, escaped).replace(COMMAND_ANYWHERE, escaped);
}
