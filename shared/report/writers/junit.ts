import { dead } from '../../rules/dead.ts';
import { isProblem, type Rule } from '../../rules/rule.ts';
import { RULES } from '../../rules/rules.ts';
import { counted, faultName, grouped, inFile, position, reasonSentence, STOPS } from '../wording.ts';
import { type FindingGroup, findingsOf, type ReportView } from './report-view.ts';
import type { Writer } from './writer.ts';
import { xml } from './xml-text.ts';

interface TestCase {
  name: string;
  /** Absent from a case that passes. */
  tag?: 'failure' | 'skipped';
  message?: string;
  details?: string;
}

interface Suite {
  name: string;
  cases: TestCase[];
}

/** How many URLs a rule shows, and how many places a URL. */
const SHOWN = { urls: 2000, places: 25 };

/** A dashboard may be the only gate, as under `--fail-on none`, so a problem fails here whatever the exit code. */
function isFailure(finding: FindingGroup, rule: Rule): boolean {
  return finding.failures > 0 || (isProblem(rule) && !finding.isAccepted);
}

function findingCase(finding: FindingGroup, rule: Rule, startedAt: string): TestCase {
  const tag = isFailure(finding, rule) ? 'failure' : 'skipped';
  const file = isProblem(rule) ? 'problems.csv' : '';
  const { total } = finding.places;
  const example = finding.places.items.find(({ template }) => template);
  const items = finding.places.items.filter((place) => !place.template || place === example).slice(0, SHOWN.places);
  const details = [
    reasonSentence(finding.reason),
    finding.fix ? `Likely fix: ${finding.fix}` : '',
    rule === dead ? `Dead since ${finding.deadSince ?? startedAt}` : '',
    ...items.map(
      (place) =>
        `${place.file ? inFile(place) : `${place.page} ${position(place)}`}${place.text ? `: ${place.text}` : ''}`,
    ),
    total > items.length ? `and ${counted(total - items.length, 'more place')}${file ? `, in ${file}` : ''}` : '',
  ];
  const state = finding.isAccepted ? 'Accepted: ' : finding.isNew ? 'New: ' : '';
  const where = `${finding.isInTemplate ? 'in the template of' : 'linked from'} ${counted(finding.pages, 'page')}`;
  const message = state + (finding.detail ?? `${faultName(finding)}, ${where}`);
  return { name: finding.url, tag, message, details: details.filter(Boolean).join('\n') };
}

function ruleSuite(view: ReportView, rule: Rule): Suite {
  const { items: all, total } = findingsOf(view, rule);
  const items = all.slice(0, SHOWN.urls);
  const { noun, file = 'problems.csv' } = rule.wording;
  const { failOn, failedByType } = view.report.gate;
  const name = `${noun}s`;
  const whyOff = rule.whyOff?.(view.report.settings);
  if (whyOff) return { name, cases: [{ name: `no ${name}`, tag: 'skipped', message: whyOff }] };
  if (total === 0) return { name, cases: isProblem(rule) || failOn.includes(rule.id) ? [{ name: `no ${name}` }] : [] };
  const cases = items.map((finding) => findingCase(finding, rule, view.report.startedAt));
  if (total > items.length) {
    const shown = items.reduce((sum, { failures }) => sum + failures, 0);
    const mayHideFailure = isProblem(rule) && items.some((finding) => isFailure(finding, rule));
    const tag = mayHideFailure || (failedByType[rule.id] ?? 0) > shown ? 'failure' : 'skipped';
    const message = `This file shows ${grouped(items.length)} of ${grouped(total)} ${name}. All are in ${file}.`;
    cases.push({ name: `more ${name}`, tag, message });
  }
  return { name, cases };
}

function totals(cases: TestCase[]): string {
  const having = (tag: string): number => cases.filter((one) => one.tag === tag).length;
  return `tests="${cases.length}" failures="${having('failure')}" errors="0" skipped="${having('skipped')}"`;
}

function caseXml(suite: string, { name, tag, message = '', details = message }: TestCase): string {
  const start = `    <testcase classname="${suite}" name="${xml(name)}" time="0"`;
  if (!tag) return `${start}/>`;
  return `${start}>\n      <${tag} message="${xml(message)}">${xml(details)}</${tag}>\n    </testcase>`;
}

export const junitXml: Writer = { file: 'junit.xml', end: renderJunit };

/** A failure for each URL that has a problem or fails the run. What is accepted or has no verdict is skipped. */
function renderJunit(view: ReportView): string {
  const { report } = view;
  const suites = RULES.filter(({ id, severity }) => severity !== 'advice' || report.gate.failOn.includes(id))
    .filter((rule) => report.list || !rule.checkListRow)
    .map((rule) => ruleSuite(view, rule))
    .filter(({ cases }) => cases.length > 0);
  const unseen = report.gaps.map(({ reason, count, example }): TestCase => {
    const message = `${reasonSentence(reason)} ${counted(count, 'URL')}, such as ${example}`;
    return { name: reason, tag: 'skipped', message };
  });
  if (unseen.length > 0) suites.push({ name: 'gaps', cases: unseen });
  if (report.stoppedBy) {
    const message = report.whyInconclusive ?? `${STOPS[report.stoppedBy]} Only part of the site was checked.`;
    // A dashboard that reads only this file must not show an inconclusive audit as passed.
    const tag = report.whyInconclusive ? 'failure' : 'skipped';
    suites.push({ name: 'crawl', cases: [{ name: 'the whole site', tag, message }] });
  }

  const seconds = (Date.parse(report.finishedAt) - Date.parse(report.startedAt)) / 1000;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="sitecensus" ${totals(suites.flatMap(({ cases }) => cases))} time="${seconds}">`,
    ...suites.flatMap(({ name, cases }) => [
      `  <testsuite name="${name}" ${totals(cases)} timestamp="${xml(report.startedAt.slice(0, 19))}">`,
      ...cases.map((testCase) => caseXml(name, testCase)),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n');
}
