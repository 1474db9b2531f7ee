import type { StoppedBy } from '../format/report-format.ts';
import type { Place } from '../model/finding.ts';
import { REASONS, type Reason } from '../model/reason.ts';

const SIZE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

const STATUS_NAMES: Record<number, string> = {
  400: 'Bad request',
  401: 'Log-in required',
  403: 'Forbidden',
  404: 'Not found',
  405: 'Method not allowed',
  410: 'Gone',
  500: 'Server error',
  502: 'Bad gateway',
  503: 'Unavailable',
  504: 'Gateway time-out',
};

export const STOPS: Record<StoppedBy, string> = {
  'max-urls': 'The crawl stopped at its URL limit.',
  'max-depth': 'The crawl stopped at its depth limit.',
  'max-time': 'The crawl stopped at its time limit.',
  cancelled: 'The crawl was cancelled.',
  error: 'The crawl ended with an error.',
  unreachable: 'Too little of the site could be seen for a verdict.',
};

/** In the singular. Any other kind is a "KIND file". */
const KIND_NAMES: Record<string, string> = {
  html: 'HTML page',
  css: 'style sheet',
  pdf: 'PDF',
  doc: 'Word file',
  sheet: 'spreadsheet',
  slides: 'presentation',
  document: 'other text document',
  image: 'picture',
};

/** What follows "3 URLs". Any other gap is told by its reason's name. */
const GAP_PHRASES: Record<string, string> = {
  robots: 'that robots.txt forbids',
  'max-urls': 'past the URL limit',
  'max-depth': 'past the depth limit',
  'max-time': 'left at the time limit',
  cancelled: 'left when the crawl was cancelled',
  error: 'left when the crawl failed',
  trap: 'in an endless series',
  'unsafe-action': 'that may be unsafe to request',
  'access-denied': 'behind a log-in',
  unlinked: 'no longer linked',
};

export const kindName = (kind: string): string => KIND_NAMES[kind] ?? `${kind} file`;

/** What was not seen, as in "3 URLs that robots.txt forbids". */
export function gapPhrase({ reason, count }: { reason: string; count: number }): string {
  return `${counted(count, 'URL')} ${GAP_PHRASES[reason] ?? `(${reasonName(reason).replace(/^.(?=[a-z])/, (first) => first.toLowerCase())})`}`;
}

/** Not `Intl`: loading it takes longer than rendering a small report. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

/** What follows a count of links, where some stand in more than one place. */
export function inPlaces(links: number, places: number): string {
  return places > links ? ` in ${grouped(places)} places` : '';
}

export function signed(change: number): string {
  return `${change < 0 ? '−' : '+'}${grouped(Math.abs(change))}`;
}

export function size(bytes: number): string {
  const power = SIZE_UNITS.findLastIndex((_, index) => bytes >= 999.5 * 1000 ** (index - 1));
  if (power <= 0) return `${bytes} B`;
  const value = bytes / 1000 ** power;
  return `${value.toFixed(value < 9.95 ? 1 : 0)} ${SIZE_UNITS[power]}`;
}

export function day(time: string): string {
  return new Date(time).toUTCString().replace(/^\w+, 0?| \S+ GMT$/g, '');
}

export function moment(time: string): string {
  return `${day(time)}, ${new Date(time).toISOString().slice(11, 16)} UTC`;
}

export function duration(seconds: number): string {
  if (seconds < 59.5) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function reasonSentence(reason: string | null): string {
  return reason !== null && Object.hasOwn(REASONS, reason) ? REASONS[reason as Reason] : '';
}

/** `host-not-found` as "Host not found". */
export function reasonName(reason: string): string {
  const words = reason.replaceAll('-', ' ').replace(/\b(url|tls|dns)(?=s?\b)/g, (short) => short.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** What is wrong, in a few words. */
export function faultName({ status, reason }: { status: number | null; reason: string | null }): string {
  if (reason !== null && reason !== 'http-error') return reasonName(reason);
  return status === null ? 'No answer' : `${status} ${STATUS_NAMES[status] ?? 'Error'}`;
}

/** Where a link stands within its file. */
export function position({ line, documentPage }: Place): string {
  return documentPage === undefined ? `line ${line}` : `page ${documentPage}`;
}

/** A place in a folder's file, in the form that editors open. */
export function inFile(place: Place): string {
  return place.documentPage === undefined ? `${place.file}:${place.line}` : `${place.file}, ${position(place)}`;
}
