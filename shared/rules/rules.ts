import type { Document } from '../model/document.ts';
import type { Finding } from '../model/finding.ts';
import { keptUrl } from '../model/link-list.ts';
import type { Visit } from '../model/visit.ts';
import { certificateExpiring } from './advice/certificate-expiring.ts';
import { damagedFile } from './advice/damaged-file.ts';
import { duplicateFile } from './advice/duplicate-file.ts';
import { duplicateTitle } from './advice/duplicate-title.ts';
import { largeFile } from './advice/large-file.ts';
import { localLink } from './advice/local-link.ts';
import { lostAnchor } from './advice/lost-anchor.ts';
import { missingAlt } from './advice/missing-alt.ts';
import { missingTitle } from './advice/missing-title.ts';
import { mixedContent } from './advice/mixed-content.ts';
import { movedLink } from './advice/moved-link.ts';
import { noDocumentLanguage } from './advice/no-document-language.ts';
import { noindexInSitemap } from './advice/noindex-in-sitemap.ts';
import { redirectChain } from './advice/redirect-chain.ts';
import { slowPage } from './advice/slow-page.ts';
import { untaggedPdf } from './advice/untagged-pdf.ts';
import { untitledDocument } from './advice/untitled-document.ts';
import { dead } from './dead.ts';
import { fragment } from './fragment.ts';
import { malformed } from './malformed.ts';
import { isProblem, type Rule } from './rule.ts';
import { suspected } from './suspected.ts';
import { unsure } from './unsure.ts';
import { wrongTarget } from './wrong-target.ts';

export const ADVICE = [
  missingTitle,
  duplicateTitle,
  missingAlt,
  redirectChain,
  movedLink,
  lostAnchor,
  mixedContent,
  localLink,
  noindexInSitemap,
  slowPage,
  largeFile,
  duplicateFile,
  damagedFile,
  untaggedPdf,
  untitledDocument,
  noDocumentLanguage,
  certificateExpiring,
];

/** In the order in which reports show them. */
export const RULES = [dead, wrongTarget, fragment, malformed, suspected, unsure, ...ADVICE];

export function ruleOf(id: string): Rule {
  const rule = RULES.find((one) => one.id === id);
  if (!rule) throw new Error(`there is no rule ${id}`);
  return rule;
}

/** The figures that rules add to `report.json`. */
export const RULE_COUNTS = RULES.flatMap(({ id, count, wording }) => (count ? [{ id, ...count, wording }] : []));

export function checkDocument(document: Document, url: string): Visit['findings'] {
  const findings: NonNullable<Visit['findings']> = [];
  for (const rule of RULES) {
    for (const found of rule.checkDocument?.(document, url) ?? [])
      findings.push({ type: rule.id, ...found, url: keptUrl(found.url) });
  }
  return findings.length > 0 ? findings : undefined;
}

export const problemsAmong = (findings: Finding[]): Finding[] => findings.filter(({ type }) => isProblem(ruleOf(type)));
