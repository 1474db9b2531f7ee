import type { ShownPlace } from '../../report-view.ts';

/** One word or address of a search. */
export type Term = (text: string) => boolean;

export type Texts = (string | null | undefined)[];

/** What the reader has narrowed the whole page to. */
export interface Narrowing {
  terms: Term[];
  /** Present once a section or an owner is chosen. */
  covers?(place: Pick<ShownPlace, 'page' | 'template' | 'owner'>): boolean;
}

/** The filter's choice for what is nobody's. No name starts with a slash. */
export const NO_OWNER = '/none';

const holds = (texts: Texts, term: Term): boolean => texts.some((text) => Boolean(text) && term(text as string));

export const holdsAll = (texts: Texts, terms: Term[]): boolean => terms.every((term) => holds(texts, term));

/** The terms that a row's own texts leave for each of its places to hold. */
export const termsLeftBy = (texts: Texts, terms: Term[]): Term[] => terms.filter((term) => !holds(texts, term));

/** `/hr` is the first page of `/hr/`. */
export const asFolder = (url: string): string => url.replace(/[?#].*/s, '').replace(/\/?$/, '/');

export const isInFolder = (url: string, folder: string): boolean => url.startsWith(folder) || asFolder(url) === folder;
