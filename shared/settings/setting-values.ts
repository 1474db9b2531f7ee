import { isMap, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import * as z from 'zod';
import { ownerName, phrase, startUrl } from './option-values.ts';
import { inputTypes, isListOfChoices } from './options.ts';
import { describeUnknownKey, fold } from './setting-keys.ts';
import { Refusal, refuse } from './settings-document.ts';

const COMMENT_KEY = /^(\$schema|[$_]comment|\/\/)$/;
const YES_OR_NO = z.stringbool({ truthy: ['true', 'yes', 'on', 'y', '1'], falsy: ['false', 'no', 'off', 'n', '0'] });
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** A single comma or dot before three digits may be a decimal mark, so only whole-number settings take the comma. */
const GROUPED = /^[1-9]\d{0,2}([_ '\u00a0\u202f]\d{3})+$|^[1-9]\d{0,2}([,.]\d{3}){2,}$/;
const ONE_MARK = /^[1-9]\d{0,2}([,.])\d{3}$/;

function isUnset(node: ParsedNode): boolean {
  return isScalar(node) && (!node.source.trim() || (node.type === 'PLAIN' && /^(~|null|Null|NULL)$/.test(node.source)));
}

function readText(node: ParsedNode): string {
  if (!isScalar(node)) refuse(node, 'expected a single value; if it holds ": " or brackets, put it in quotes');
  const isCurly = node.type === 'PLAIN' && /^[“”„‘’].*[“”‘’]$/.test(node.source);
  if (isCurly) refuse(node, 'the value is in curly quotes; use straight ones');
  return node.type?.startsWith('QUOTE') ? node.source : node.source.trim();
}

function readItem(node: ParsedNode): string {
  const spansLines = node.srcToken?.type === 'scalar' && node.srcToken.source.includes('\n');
  if (spansLines) refuse(node, 'an item runs over several lines; start each with "- ", all indented alike');
  return readText(node);
}

/** One value where a list is meant, or a block with an item on each line. */
function readLoneItems(node: Scalar.Parsed, separator?: RegExp): string[] {
  const text = readItem(node);
  if (node.type === 'BLOCK_LITERAL') return text.split('\n').flatMap((line) => line.trim() || []);
  if (node.type !== 'PLAIN') return [text];
  if (separator?.test(text))
    refuse(node, 'is this one item or several? Write [a, b] for several, or put the one in quotes');
  return text.startsWith('-') ? refuse(node, 'a space is missing after the dash') : [text];
}

function readList(list: z.ZodArray, node: ParsedNode): unknown[] {
  const { element } = list;
  if (isScalar(node) && isListOfChoices(list)) return node.source.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (isScalar(node)) return readLoneItems(node, element === startUrl ? /\s|[,;]https?:/ : /[,;，、]/);
  if (!isSeq(node)) refuse(node, 'expected a list, such as [a, b]');
  // In YAML, "null" is a word like any other to someone who wants it counted.
  const items = node.items.filter((item) => (element === phrase ? readItem(item).trim() : !isUnset(item)));
  return items.map((item) =>
    typeFor(element, item) instanceof z.ZodString ? readItem(item) : readValue(element, item),
  );
}

function readHeaderPairs(node: ParsedNode): [name: string, value: string, at: ParsedNode][] {
  const malformed = 'write each header as "Name: value"';
  if (isMap(node)) {
    return node.items.flatMap(({ key, value }) => {
      if (!value) refuse(key, `${malformed}, in quotes if it holds a comma`);
      return isUnset(value) ? [] : [[readText(key), readText(value), key]];
    });
  }
  if (!isScalar(node)) refuse(node, malformed);
  return (isUnset(node) ? [] : readLoneItems(node)).map((line) => {
    const [, name = '', value = ''] = /^([^:]+):(.*)/s.exec(line) ?? refuse(node, malformed);
    return [name, value, node];
  });
}

function readHeaders(node: ParsedNode): Record<string, string> {
  const headers = new Map<string, [string, string]>();
  for (const [name, value, at] of (isSeq(node) ? node.items : [node]).flatMap(readHeaderPairs)) {
    if (headers.has(name.trim().toLowerCase())) refuse(at, 'this header is given twice; keep one');
    headers.set(name.trim().toLowerCase(), [name.trim(), value.trim()]);
  }
  return Object.fromEntries(headers.values());
}

/** A map of names, or a list with one name in each item. */
function readOwners({ valueType }: z.ZodRecord, node: ParsedNode): Record<string, unknown> {
  const malformed = "write each owner as a name with its patterns, such as law: ['/law/*']";
  const pairs = (isSeq(node) ? node.items : [node]).flatMap((map) =>
    isMap(map) && (map === node || map.items.length === 1) ? map.items : refuse(map, malformed),
  );
  const seen = new Map<string, ParsedNode>();
  const owners: Record<string, unknown> = {};
  for (const { key, value } of pairs) {
    const name = readText(key).trim();
    if (COMMENT_KEY.test(name)) continue;
    checked(ownerName, name, key);
    if (!value) refuse(key, malformed);
    if (seen.has(name)) refuse(key, 'this name is already set', seen.get(name));
    seen.set(name, key);
    if (isUnset(value)) owners[name] = [];
    else owners[name] = isScalar(value) ? readLoneItems(value, /[,;，、]|\s[/*]/) : readValue(valueType, value);
  }
  return owners;
}

/** Of the types that a schema allows: a list, which also takes a lone item; else the one that has the node's shape. A word may stand for a number. */
function typeFor(schema: z.core.$ZodType, node: ParsedNode): z.core.$ZodType | undefined {
  const types = inputTypes(schema);
  const fits = (type: unknown): boolean => isMap(node) === type instanceof z.ZodObject;
  const isWord = isScalar(node) && /^[a-z]/i.test(node.source);
  const words = isWord && types[0] instanceof z.ZodNumber ? types[1] : undefined;
  return types.find((type) => type instanceof z.ZodArray) ?? words ?? types.find(fits) ?? types[0];
}

/** Reads the typed text as what the schema expects, not as what it looks like. */
function readValue(schema: z.core.$ZodType, node: ParsedNode): unknown {
  const type = typeFor(schema, node);
  if (type instanceof z.ZodArray) return readList(type, node);
  if (type instanceof z.ZodRecord) return type.keyType === ownerName ? readOwners(type, node) : readHeaders(node);
  if (type instanceof z.ZodObject && isMap(node)) return checked(type, readFields(type, node), node);
  const text = readText(node).trim();
  if (type instanceof z.ZodBoolean) return YES_OR_NO.safeParse(text).data ?? refuse(node, 'expected true or false');
  if (!(type instanceof z.ZodNumber)) return type instanceof z.ZodEnum ? text.toLowerCase() : text;
  const isWhole = type.format === 'safeint';
  const mark = isWhole && ONE_MARK.exec(text)?.[1];
  if (GROUPED.test(text) || mark === ',') return Number(text.replace(/\D/g, ''));
  if (DECIMAL.test(text) && !mark) return Number(text);
  return refuse(node, `expected a plain number without a unit, such as ${isWhole ? '1000' : '30 or 0.5'}`);
}

function checked(schema: z.core.$ZodType, value: unknown, node: ParsedNode): unknown {
  const issue = z.safeParse(schema, value).error?.issues[0];
  if (!issue) return value;
  const field = schema instanceof z.ZodObject && issue.path.length > 0 ? `${String(issue.path[0])}: ` : '';
  return refuse(node, field + issue.message.replace(/^Invalid (input|option): /, ''));
}

/** The settings, or an entry of a list among them. A key with an empty value is left out. */
export function readFields({ shape }: z.ZodObject, map: YAMLMap.Parsed): Record<string, unknown> {
  const keys = Object.keys(shape);
  const seen = new Map<string, ParsedNode>();
  const fields: Record<string, unknown> = {};
  for (const { key: at, value: node } of map.items) {
    const typed = isScalar(at) ? String(at.value).trim() : '';
    if (COMMENT_KEY.test(typed)) continue;
    const key =
      keys.find((key) => fold(key) === fold(typed)) ?? refuse(at, describeUnknownKey(node ? typed : '', keys));
    if (seen.has(key)) refuse(at, `${key} is already set`, seen.get(key));
    seen.set(key, at);
    if (!node || isUnset(node)) continue;
    try {
      if (key === 'baseline' && !YES_OR_NO.safeParse(readText(node).trim()).success)
        refuse(node, 'can only be false here; give a report as the flag --baseline');
      // Spaces in quotes may be part of a password.
      fields[key] = key === 'password' ? readText(node) : readValue(shape[key], node);
      // Start URLs are checked later, once any folders among them are being served.
      if (key !== 'urls') checked(shape[key], fields[key], node);
    } catch (error) {
      throw error instanceof Refusal ? Object.assign(error, { message: `${key}: ${error.message}` }) : error;
    }
  }
  return fields;
}
