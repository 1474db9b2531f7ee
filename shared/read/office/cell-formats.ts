import { format, getFormatDateInfo, getFormatFromId, isValidFormat, parseValue } from 'numfmt';
import { walkXml } from '../xml.ts';

/** These would show a long number as `4.41633E+11`, in which no search finds it. */
const UNFORMATTED = /^(general|@|)$/i;
const SHOWN_DIGITS = 15;
const DAYS_FROM_1900_TO_1904 = 1462;

/** The usual dates of Excel in Chinese, which a file only names by number (ECMA-376, 18.8.30). */
const CHINESE_DATES: [id: number, code: string][] = [
  [31, 'yyyy"年"m"月"d"日"'],
  [57, 'yyyy"年"m"月"'],
  [58, 'm"月"d"日"'],
];

function showsDate(code: string): boolean {
  const { year, month, day } = getFormatDateInfo(code);
  return year || month || day;
}

/** Words a workbook's numbers and dates as its cells show them. */
export class CellFormats {
  countsFrom1904 = false;
  /** The format code of each cell style; `null` if it has none that can be used. */
  private readonly codes: (string | null)[] = [];

  constructor(styles: string) {
    const declared = new Map(CHINESE_DATES);
    walkXml(styles, {
      open: ({ name, parent, attributes }) => {
        const id = Number(attributes.get('numFmtId') ?? 0);
        if (parent?.name === 'numFmts') declared.set(id, attributes.get('formatCode') ?? '');
        if (name !== 'xf' || parent?.name !== 'cellXfs') return;
        const code = declared.get(id) ?? getFormatFromId(id);
        this.codes.push(!UNFORMATTED.test(code) && isValidFormat(code) ? code : null);
      },
    });
  }

  number(stored: string, style: number): string {
    const value = Number.parseFloat(stored);
    if (!Number.isFinite(value)) return stored;
    const code = this.codes[style];
    if (!code) return /^\d+$/.test(stored) ? stored : String(Number(value.toPrecision(SHOWN_DIGITS)));
    return format(code, this.countsFrom1904 && showsDate(code) ? value + DAYS_FROM_1900_TO_1904 : value);
  }

  /** Strict workbooks store a date in ISO 8601. */
  date(stored: string, style: number): string {
    const [code, parsed] = [this.codes[style], parseValue(stored.replace('T', ' ').replace(/Z$/, ''))];
    return code && parsed ? format(code, parsed.value) : stored;
  }
}
