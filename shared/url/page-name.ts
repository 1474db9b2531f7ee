import { unescape as percentDecode } from 'node:querystring';
import { kindByName } from '../model/kind.ts';
import { pathOf } from './url-parts.ts';

/** The name of a page that can't exist. */
export const PROBE_NAME = 'sitecensus-missing-page-probe';

const PAGE_ENDING = /(\/(index|default))?(\.(s?html?|php|aspx?|jsp|mdx?))?$/;

export const isNamedAsPage = (url: string): boolean => (kindByName(pathOf(url)) ?? 'html') === 'html';

/** A path without what people get wrong: letter case, stray slashes and punctuation, and how a page's name ends. */
export function loosePath(url: string): string {
  const path = percentDecode(pathOf(url))
    .toLowerCase()
    .replace(/\/{2,}/g, '/');
  let end = path.length;
  while (end > 0 && '/ .,;:)\'"'.includes(path[end - 1] as string)) end--;
  return path.slice(0, end).replace(PAGE_ENDING, '');
}

const LANGUAGE = '(?:en|de|fr|es|it|nl|pt|pl|ru|uk|cs|sv|da|no|fi|tr|ja|ko|zh|ar|us|gb)(?:[-_][a-z]{2,4})?';
const HOME_NAME = '(?:home|homepage|index|default|main|start|startseite|accueil|inicio|welcome)';
const HOME_PATH = new RegExp(`^(?:/${LANGUAGE}){0,2}(?:/${HOME_NAME})?$`);
const SCRIPT_PATH = /(?:\/|\.(?:php|aspx?|jsp|cfm|cgi|pl|do))$/i;
const NAMING_PARAMETER = new RegExp(
  `(?<=[?&](?:p|t|no|nr|page|title|topic|(?:article|cat|item|news|page|post|product|story)?_?id)=)(?!${HOME_NAME}(?:&|$))[^&]+`,
  'i',
);
const ERROR_PATH = /\/[^/]*(?:\b404\b|not[-_]?found|error404|404error)[^/]*$|\/(?:errors?|fehler|erreur)$/;

/** A script's pages are named by a parameter. */
const pageParameter = (url: string): string | undefined =>
  SCRIPT_PATH.test(pathOf(url)) ? NAMING_PARAMETER.exec(url)?.[0] : undefined;

/** Gives the URL with another name in that parameter, or `null` if it has none. */
export function withPageParameter(url: string, name: string): string | null {
  return pageParameter(url) ? url.replace(NAMING_PARAMETER, name) : null;
}

/** Whether it names a site's home page, in any language. */
export const isHomeUrl = (url: string): boolean => HOME_PATH.test(loosePath(url)) && !pageParameter(url);

export const isErrorPageUrl = (url: string): boolean => ERROR_PATH.test(loosePath(url));

/** As written: the parameter that names a script's page, or else the last part of the path. */
export const nameOfPage = (url: string): string => pageParameter(url) ?? pathOf(url).split('/').findLast(Boolean) ?? '';
