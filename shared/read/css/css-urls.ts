import { TokenType, tokenizer } from '@csstools/css-tokenizer';
import { LineCounter } from '../line-counter.ts';

const MAY_HOLD_URL = /url\(|@import|image-set\(|\\/i;
/** Embedded fonts and images can be most of a sheet. The match stops at whatever could end a token or a line. */
const DATA_PAYLOAD = /(url\(["']?data:)[^\s"'()*\\]+/gi;
const TAKES_URL_STRING = /^(?:url|(?:-webkit-)?image-set)$/i;
/** No current browser loads these, and Internet Explorer resolved them against the page, not the sheet. */
const OBSOLETE_PROPERTY = /^[*_]?(?:(?:-ms-)?behavior|-moz-binding)$/i;

/** Calls `found` with each URL that the CSS makes a browser load, as written, and its line in the CSS. */
export function findCssUrls(source: string, found: (written: string, line: number) => void): void {
  if (!MAY_HOLD_URL.test(source)) return;
  const css = source.replace(DATA_PAYLOAD, '$1');
  const lines = new LineCounter(css);
  const tokens = tokenizer({ css });
  const openFunctions: string[] = [];
  // Only `@import` loads a URL from its prelude; `@namespace`, `@supports` and `@document` just mention one.
  let place: 'start' | 'declaration' | 'import' | 'ignored' = 'start';

  const report = (written: string, offset: number): void => {
    // `url(#id)` names an element of the page that uses the sheet.
    if (place !== 'ignored' && /^\s*[^\s#]/.test(written)) found(written, lines.lineAt(offset));
    if (place === 'import') place = 'ignored';
  };

  while (!tokens.endOfFile()) {
    const token = tokens.nextToken();
    switch (token[0]) {
      case TokenType.AtKeyword:
        place = token[4].value.toLowerCase() === 'import' ? 'import' : 'ignored';
        break;
      case TokenType.Ident:
        if (place === 'start') place = OBSOLETE_PROPERTY.test(token[4].value) ? 'ignored' : 'declaration';
        break;
      case TokenType.Semicolon:
      case TokenType.OpenCurly:
      case TokenType.CloseCurly:
        place = 'start';
        openFunctions.length = 0;
        break;
      case TokenType.Function:
        openFunctions.push(token[4].value);
        break;
      case TokenType.OpenParen:
        openFunctions.push('');
        break;
      case TokenType.CloseParen:
        openFunctions.pop();
        break;
      case TokenType.URL:
        report(token[4].value, token[2]);
        break;
      case TokenType.String:
        if (place === 'import' || TAKES_URL_STRING.test(openFunctions.at(-1) ?? '')) report(token[4].value, token[2]);
        break;
    }
  }
}
