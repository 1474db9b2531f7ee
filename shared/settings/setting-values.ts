import { isMap, isScalar, isSeq, type ParsedNode, type Scalar } from 'yaml';
import * as z from 'zod';
import type { SettingKey } from './setting-keys.ts';
import { settingsSchema } from './settings.ts';
import type { SettingsDocument } from './settings-document.ts';

const NULL = /^(~|null|Null|NULL)$/;
const TRUE = /^(true|yes|on|y|1)$/i;
const FALSE = /^(false|no|off|n|0)$/i;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** A single comma or dot before three digits may be a decimal mark, so only whole-number settings take the comma. */
const GROUPED = /^[1-9]\d{0,2}([_ '\u00a0\u202f]\d{3})+$|^[1-9]\d{0,2}([,.]\d{3}){2,}$/;
const ONE_COMMA = /^[1-9]\d{0,2},\d{3}$/;
const ONE_DOT = /^[1-9]\d{0,2}\.\d{3}$/;

/** The setting being read, and the file that it is in. */
interface Field {
  document: SettingsDocument;
  key: SettingKey;
}

function fault({ document, key }: Field, node: ParsedNode, cause: string): Error {
  return document.fault(node, `${key}: ${cause}`);
}

function isUnset(node: ParsedNode): boolean {
  return isScalar(node) && (node.source.trim() === '' || (node.type === 'PLAIN' && NULL.test(node.source)));
}

function readText(field: Field, node: ParsedNode): string {
  if (!isScalar(node)) {
    throw fault(field, node, 'expected a single value; if it holds ": " or brackets, put it in quotes');
  }
  if (node.type === 'QUOTE_DOUBLE' || node.type === 'QUOTE_SINGLE') return node.source;
  if (node.type === 'PLAIN' && /^[“”„‘’].*[“”‘’]$/.test(node.source)) {
    throw fault(field, node, 'the value is in curly quotes; use straight ones');
  }
  return node.source.trim();
}

function readItem(field: Field, node: ParsedNode): string {
  if (isScalar(node) && node.type === 'PLAIN' && field.document.spansLines(node)) {
    throw fault(field, node, 'an item runs over several lines; start each with "- ", all indented alike');
  }
  return readText(field, node);
}

/** One value where a list is meant, or a block with an item on each line. */
function readLoneItems(field: Field, node: Scalar.Parsed): string[] {
  const text = readItem(field, node);
  if (node.type === 'BLOCK_LITERAL') return text.split('\n').flatMap((line) => line.trim() || []);
  const separator = field.key === 'urls' ? /\s|[,;]https?:/ : /[,;，、]/;
  if (node.type === 'PLAIN' && field.key !== 'headers' && separator.test(text)) {
    throw fault(field, node, 'is this one item or several? Write [a, b] for several, or put the one in quotes');
  }
  if (node.type === 'PLAIN' && text.startsWith('-')) throw fault(field, node, 'a space is missing after the dash');
  return [text];
}

function itemsOf({ document }: Field, items: ParsedNode[]): ParsedNode[] {
  return items.flatMap((item) => document.resolve(item) ?? []);
}

function readList(field: Field, node: ParsedNode): string[] {
  if (isScalar(node)) return readLoneItems(field, node);
  if (!isSeq(node)) throw fault(field, node, 'expected a list, such as [a, b]');
  // In YAML, "null" is a word like any other to someone who wants it counted.
  const keepsNull = (field.key === 'words' || field.key === 'focus') && !field.document.isJson;
  return itemsOf(field, node.items)
    .filter((item) => keepsNull || !isUnset(item))
    .map((item) => readItem(field, item))
    .filter((text) => text.trim() !== '');
}

function readHeaderPairs(field: Field, node: ParsedNode): [name: string, value: string, at: ParsedNode][] {
  if (isScalar(node)) {
    return readLoneItems(field, node).map((line) => {
      const colon = line.indexOf(':');
      if (colon < 1) throw fault(field, node, 'write each header as "Name: value"');
      return [line.slice(0, colon), line.slice(colon + 1), node];
    });
  }
  if (!isMap(node)) throw fault(field, node, 'write each header as "Name: value"');
  return node.items.flatMap(({ key, value }) => {
    const given = field.document.resolve(value);
    if (given === null) throw fault(field, key, 'write each header as "Name: value", in quotes if it holds a comma');
    return isUnset(given) ? [] : [[readText(field, key), readText(field, given), key]];
  });
}

function readHeaders(field: Field, node: ParsedNode): Record<string, string> {
  const parts = isSeq(node) ? itemsOf(field, node.items).filter((item) => !isUnset(item)) : [node];
  const headers = new Map<string, [string, string]>();
  for (const [name, value, at] of parts.flatMap((part) => readHeaderPairs(field, part))) {
    const identity = name.trim().toLowerCase();
    if (headers.has(identity)) throw fault(field, at, 'this header is given twice; keep one');
    headers.set(identity, [name.trim(), value.trim()]);
  }
  return Object.fromEntries(headers.values());
}

function readNumber(field: Field, node: ParsedNode, isWhole: boolean): number {
  const text = readText(field, node).trim();
  if (GROUPED.test(text) || (isWhole && ONE_COMMA.test(text))) return Number(text.replace(/\D/g, ''));
  if (DECIMAL.test(text) && !(isWhole && ONE_DOT.test(text))) return Number(text);
  throw fault(field, node, `expected a plain number without a unit, such as ${isWhole ? '1000' : '30 or 0.5'}`);
}

function readBoolean(field: Field, node: ParsedNode): boolean {
  const text = readText(field, node).trim();
  if (TRUE.test(text) || FALSE.test(text)) return TRUE.test(text);
  throw fault(field, node, 'expected true or false');
}

function readAs(type: z.ZodType, field: Field, node: ParsedNode): unknown {
  if (type instanceof z.ZodDefault || type instanceof z.ZodOptional) {
    return readAs(type.unwrap() as z.ZodType, field, node);
  }
  if (type instanceof z.ZodArray) return readList(field, node);
  if (type instanceof z.ZodRecord) return readHeaders(field, node);
  if (type instanceof z.ZodNumber) return readNumber(field, node, type.format === 'safeint');
  if (type instanceof z.ZodBoolean) return readBoolean(field, node);
  const text = readText(field, node).trim();
  return type instanceof z.ZodEnum ? text.toLowerCase() : text;
}

/** Reads the typed text as what the schema expects of `key`, not as what it looks like. An empty value is `undefined`. */
export function readValue(document: SettingsDocument, key: SettingKey, given: ParsedNode | null): unknown {
  const node = document.resolve(given);
  if (node === null || isUnset(node)) return undefined;
  const field = { document, key };
  const type: z.ZodType = settingsSchema.shape[key];
  const value = readAs(type, field, node);

  // Start URLs are checked later, once any folders among them are being served.
  const issue = key === 'urls' ? undefined : type.safeParse(value).error?.issues[0];
  if (issue) throw fault(field, node, issue.message.replace(/^Invalid (input|option): /, ''));
  return value;
}
