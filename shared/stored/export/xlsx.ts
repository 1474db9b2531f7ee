import { Zip, ZipDeflate } from 'fflate';
import { CensusError } from '../../model/census-error.ts';
import { counted } from '../../report/wording.ts';
import { xml } from '../../report/writers/xml-text.ts';

export type Cell = string | number | boolean | Date | null | undefined;

export interface Sheet {
  name: string;
  /** A width is in characters. */
  columns: { title: string; width: number }[];
  rows: AsyncIterable<Iterable<Cell[]>> | Iterable<Cell[][]>;
}

/** Excel's limits, and that of a ZIP without ZIP64, which a sheet's text must stay well under too. */
const MOST = { rows: 1_048_576, cellLength: 32_767, sheetLength: 1e9, zipBytes: 2 ** 32 - 1 };
const PIECE_LENGTH = 1 << 15;
const DAY_MS = 86_400_000;
/** Excel's number for 1 January 1970, and for 1 March 1900, before which programs count differently. */
const [UNIX_DAY, FIRST_DAY] = [25_569, 61];

const HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;

/** Places in `cellXfs`. With `quotePrefix`, a text stays one even when its cell is edited. */
const STYLE = { header: ' s="1"', date: ' s="2"', quoted: ' s="3"' };
const FONT = '<sz val="11"/><name val="Calibri"/>';
const STYLES = `<styleSheet ${MAIN}>
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd\\ hh:mm"/></numFmts>
<fonts count="2"><font>${FONT}</font><font><b/>${FONT}</font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="4"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/>
<xf xfId="0" numFmtId="164" applyNumberFormat="1"/><xf xfId="0" quotePrefix="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`;
const FROZEN_HEADER =
  '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>';

const columnName = (index: number): string =>
  (index < 26 ? '' : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

function relationships(targets: [type: string, path: string][]): string {
  const each = targets.map(
    ([type, path], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join('')}</Relationships>`;
}

/** Writes a workbook (ECMA-376) as its rows come. Texts stand in their cells, so that none has to be remembered. */
export class XlsxWriter {
  readonly notes: string[] = [];
  private readonly written: { name: string; lastColumn: string; rows: number }[] = [];
  private readonly packed: Uint8Array[] = [];
  private bytes = 0;
  private cutCells = 0;
  private readonly zip = new Zip((error, piece) => {
    this.bytes += piece?.length ?? 0;
    if (this.bytes > this.most.zipBytes)
      throw new CensusError('A workbook holds 4 GB, and this report needs more. Export it as .sqlite.');
    if (error) throw error;
    this.packed.push(piece);
  });

  constructor(private readonly most = MOST) {}

  async *write(sheets: Sheet[]): AsyncGenerator<Uint8Array> {
    for (const sheet of sheets) yield* this.writeSheet(sheet);
    for (const [path, text] of Object.entries(this.frame())) this.begin(path).push(Buffer.from(HEAD + text), true);
    this.zip.end();
    yield* this.packed.splice(0);
    if (this.cutCells > 0) this.notes.push(`Cut at a cell's 32,767 characters: ${counted(this.cutCells, 'text')}.`);
  }

  private begin(path: string): ZipDeflate {
    const member = new ZipDeflate(path, { level: 1 });
    this.zip.add(member);
    return member;
  }

  /** What one worksheet can't hold goes on in the next. */
  private async *writeSheet({ name, columns, rows }: Sheet): AsyncGenerator<Uint8Array> {
    const letters = columns.map((_, at) => columnName(at));
    const widths = columns.map(
      ({ width }, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`,
    );
    let [member, text, length, count, parts] = [undefined as ZipDeflate | undefined, '', 0, 0, 0];
    const addRow = (cells: Cell[], style?: string): void => {
      const number = ++count;
      text += `<row r="${number}">${cells.map((cell, at) => this.cell(`${letters[at]}${number}`, cell, style)).join('')}</row>`;
    };
    const flush = (isLast: boolean): void => {
      member?.push(Buffer.from(text), isLast);
      [text, length] = ['', length + text.length];
    };
    const beginPart = (): void => {
      member = this.begin(`xl/worksheets/sheet${this.written.length + 1}.xml`);
      [text, length, count] = [
        `${HEAD}<worksheet ${MAIN}>${FROZEN_HEADER}<cols>${widths.join('')}</cols><sheetData>`,
        0,
        0,
      ];
      addRow(
        columns.map(({ title }) => title),
        STYLE.header,
      );
    };
    const endPart = (): void => {
      const lastColumn = letters.at(-1) ?? 'A';
      text += `</sheetData><autoFilter ref="A1:${lastColumn}${count}"/></worksheet>`;
      flush(true);
      this.written.push({ name: ++parts > 1 ? `${name} ${parts}` : name, lastColumn, rows: count });
    };

    beginPart();
    for await (const some of rows) {
      for (const cells of some) {
        if (count === this.most.rows || length > this.most.sheetLength) {
          endPart();
          beginPart();
        }
        addRow(cells);
        if (text.length > PIECE_LENGTH) flush(false);
      }
      yield* this.packed.splice(0);
    }
    endPart();
    if (parts > 1) this.notes.push(`The list ${name} is too long for one sheet, and has ${parts}.`);
  }

  private cell(place: string, value: Cell, style?: string): string {
    if (value === null || value === undefined || value === '') return '';
    if (typeof value === 'number') return `<c r="${place}"><v>${value}</v></c>`;
    if (typeof value === 'boolean') return `<c r="${place}" t="b"><v>${Number(value)}</v></c>`;
    if (value instanceof Date) {
      const day = value.getTime() / DAY_MS + UNIX_DAY;
      const isShown = day >= FIRST_DAY && value.getUTCFullYear() <= 9999;
      return isShown ? `<c r="${place}"${STYLE.date}><v>${day}</v></c>` : this.cell(place, value.toJSON());
    }
    const isLong = value.length > this.most.cellLength;
    if (isLong) this.cutCells++;
    // `_x0041_` is the format's own escape for a character.
    const text = xml(isLong ? `${value.slice(0, this.most.cellLength - 1)}…` : value).replace(
      /_(?=x[\da-f]{4}_)/gi,
      '_x005F_',
    );
    const look = style ?? (/^[-=+@]/.test(value) ? STYLE.quoted : '');
    return `<c r="${place}"${look} t="inlineStr"><is><t${value === value.trim() ? '' : ' xml:space="preserve"'}>${text}</t></is></c>`;
  }

  /** The parts that name the worksheets, by their paths. */
  private frame(): Record<string, string> {
    const { written } = this;
    const parts = written.map((_, at): [string, string] => ['worksheet', `worksheets/sheet${at + 1}.xml`]);
    parts.push(['styles', 'styles.xml']);
    const sheets = written.map(({ name }, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`);
    // LibreOffice shows a filter only if its range has this name.
    const filters = written.map(
      ({ name, lastColumn, rows }, at) =>
        `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">'${name}'!$A$1:$${lastColumn}$${rows}</definedName>`,
    );
    const types = [['sheet.main', 'workbook.xml'], ...parts].map(
      ([type, path]) =>
        `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
    );
    const defaults =
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>';
    return {
      '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">${defaults}${types.join('')}</Types>`,
      '_rels/.rels': relationships([['officeDocument', 'xl/workbook.xml']]),
      'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>${sheets.join('')}</sheets><definedNames>${filters.join('')}</definedNames></workbook>`,
      'xl/_rels/workbook.xml.rels': relationships(parts),
      'xl/styles.xml': STYLES,
    };
  }
}
