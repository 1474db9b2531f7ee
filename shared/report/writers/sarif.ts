import { hash as digest } from 'node:crypto';
import { relative, resolve, sep } from 'node:path';
import { isInconclusive, type JudgedFinding, type Report } from '../../format/report-format.ts';
import { VERSION } from '../../model/version.ts';
import { RULES } from '../../rules/rules.ts';
import type { Checkout } from '../../settings/spec.ts';
import { mountOf, targetWithin } from '../../url/mount.ts';
import { clipped, describeFinding } from '../findings/gate-wording.ts';
import { counted, grouped, position, reasonSentence, STOPS } from '../wording.ts';
import type { ReportView } from './report-view.ts';
import type { Writer } from './writer.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
/** GitHub takes 10 MB after gzip. */
const MOST_RESULT_BYTES = 9_000_000;

/** In a plain message, `{0}` is a placeholder and `[a](b)` a link (SARIF 2.1.0, sections 3.11.5 and 3.11.6). */
function message(text: string): { text: string } {
  const oneLine = text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, ' ');
  return { text: oneLine.replace(/[{}]/g, '$&$&').replaceAll('](', '] (') };
}

/** GitHub looks for a file from the top of the repository. */
function fromTop(finding: JudgedFinding, checkout?: Checkout): JudgedFinding {
  if (!checkout || finding.file === undefined) return finding;
  const file = relative(checkout.top, resolve(checkout.workingDirectory, finding.file));
  return { ...finding, file: file.replaceAll(sep, '/') };
}

/** GitHub refuses a whole file for one `https:` location, so a page without a file is named by host and path. */
function uriOf({ file, page }: JudgedFinding): string {
  // A colon would make a scheme of what is before it. A lone surrogate cannot be encoded.
  const encoded = (text: string): string => encodeURIComponent(Buffer.from(text).toString());
  if (file === undefined) return page.replace(/^https?:\/\//, '').replace(/%(?![\da-f]{2})|[^\w%/.~-]+/gi, encoded);
  const [, drive, path = ''] = /^([a-z]:(?=\/))?(.*)/is.exec(file) ?? [];
  return (drive ? `file:///${drive}` : '') + path.replace(/[^/]+/g, encoded);
}

/** The same while lines move, and while a folder is checked at another address. */
function fingerprinter({ folders }: Report): (finding: JudgedFinding) => string {
  const counts = new Map<string, number>();
  return ({ type, url, file, page }) => {
    const folder = /^https?:/.test(url) ? mountOf(folders, url) : undefined;
    const identity = [type, folder ? targetWithin(folder.url, url) : url, file ?? page].join('\n');
    const hash = digest('sha256', identity).slice(0, 32);
    counts.set(hash, (counts.get(hash) ?? 0) + 1);
    return `${hash}:${counts.get(hash)}`;
  };
}

function resultOf(finding: JudgedFinding, fingerprint: string): object {
  const { type, url, page, line, reason, fails } = finding;
  // A region knows only lines, and viewers show no properties.
  const where = finding.documentPage ? `, on ${position(finding)}` : '';
  const sentence = (describeFinding(finding) + where).replace(/^./, (first) => first.toUpperCase());
  const explanation = reason === 'http-error' ? '' : reasonSentence(reason);
  return {
    ruleId: type,
    level: fails ? 'error' : 'warning',
    message: message(explanation ? `${sentence} - ${explanation}` : sentence),
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(finding) }, region: { startLine: line } } }],
    // GitHub reads no other key. Its own value, a hash of the line, is one for all links of a minified page.
    partialFingerprints: { primaryLocationLineHash: fingerprint },
    properties: {
      url: clipped(url, 2000),
      page: clipped(page, 2000),
      new: finding.new,
      documentPage: finding.documentPage,
    },
  };
}

function notificationsOf({ stoppedBy, whyInconclusive, gaps }: Report, left: number): object[] {
  const warnings = [
    ...(stoppedBy ? [whyInconclusive ?? STOPS[stoppedBy]] : []),
    ...gaps.map(({ reason, count }) => `Not seen: ${counted(count, 'URL')}. ${reasonSentence(reason)}`),
    ...(left > 0
      ? [`This file leaves out ${grouped(left)} less urgent results. All problems are in problems.csv.`]
      : []),
  ];
  return warnings.map((text) => ({ level: 'warning', message: message(text) }));
}

/** What fails the run is an error, and any other problem a warning. */
function renderSarif({ report, judged, checkout }: ReportView): string {
  const fingerprintOf = fingerprinter(report);
  let bytes = 0;
  const results = judged.items
    // GitHub ignores `suppressions`, and would open an alert for each.
    .filter(({ accepted }) => !accepted)
    .map((finding) => fromTop(finding, checkout))
    .map((finding) => resultOf(finding, fingerprintOf(finding)))
    .filter((result) => {
      bytes += Buffer.byteLength(JSON.stringify(result));
      return bytes <= MOST_RESULT_BYTES;
    });
  const rules = RULES.map(({ id, wording: { title, lead } }) => ({
    id,
    shortDescription: message(title),
    fullDescription: message(lead),
    help: message(lead),
  }));
  const invocation = {
    executionSuccessful: !isInconclusive(report),
    toolExecutionNotifications: notificationsOf(report, judged.total - (report.gate?.accepted ?? 0) - results.length),
  };
  const run = { tool: { driver: { name: 'sitecensus', version: VERSION, rules } }, invocations: [invocation], results };
  return `${JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] })}\n`;
}

export const reportSarif: Writer = { file: 'report.sarif', end: renderSarif };
