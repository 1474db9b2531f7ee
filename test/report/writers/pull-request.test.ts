import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { Gate } from '../../../shared/report/findings/gate.ts';
import { ranked } from '../../../shared/report/ranking.ts';
import { reportSarif } from '../../../shared/report/writers/sarif.ts';
import { summaryMarkdown } from '../../../shared/report/writers/summary-markdown.ts';
import { range } from '../../support/site.ts';
import { SITE, sampleView } from './sample-view.ts';

const TRICKY = '`a`` [x](https://b.example) <img src=x> @team {0} | \\\n# www.b.example `';

function viewOf(findings, report = {}) {
  const gate = new Gate();
  const usual = { type: 'dead', url: `${SITE}/gone`, page: `${SITE}/`, line: 1, text: '', status: 404, fix: null };
  for (const finding of findings) gate.add({ ...usual, reason: 'http-error', fails: true, ...finding });
  return sampleView(
    { judged: ranked(gate.urgent) },
    { gate: gate.summary({ failOn: ['dead'], onlyNew: false }), ...report },
  );
}

const runOf = (findings, report = {}) => JSON.parse(reportSarif.end(viewOf(findings, report))).runs[0];

test('SARIF has a level for each judgement, nothing that is accepted, and locations without a scheme', () => {
  const { results, invocations } = runOf([
    { fails: false, accepted: true, acceptedBecause: 'known' },
    { fails: false, page: 'https://a.example:8443/a%20b?q=[1]%' },
    { file: 'a:b/é #1%.html', line: 7 },
  ]);
  const uriOf = ({ locations }) => locations[0].physicalLocation.artifactLocation.uri;
  expect(results.map((result) => [result.level, uriOf(result)])).toEqual([
    ['error', 'a%3Ab/%C3%A9%20%231%25.html'],
    ['warning', 'a.example%3A8443/a%20b%3Fq%3D%5B1%5D%25'],
  ]);
  expect(JSON.stringify(invocations)).not.toContain('leaves out');
});

test("SARIF names a file from the repository's top, wherever the command ran", () => {
  const resultOf = (file, workingDirectory) =>
    JSON.parse(reportSarif.end({ ...viewOf([{ file }]), checkout: { top: '/a/repo', workingDirectory } })).runs[0]
      .results[0];
  const fromTop = resultOf('web/public/a.html', '/a/repo');
  expect(fromTop.locations[0].physicalLocation.artifactLocation.uri).toBe('web/public/a.html');
  expect([resultOf('public/a.html', '/a/repo/web'), resultOf('repo/web/public/a.html', '/a')]).toEqual([
    fromTop,
    fromTop,
  ]);
});

test('a fingerprint is its own, and outlasts a moved line and another address', () => {
  const prints = (url, line) => {
    const findings = ['a', 'a', 'b'].map((name) => ({ url: url + name, page: url, file: 'index.html', line }));
    return runOf(findings, { folders: [{ url }] }).results.map(
      (one) => one.partialFingerprints.primaryLocationLineHash,
    );
  };
  expect(prints('https://a.example/pr-1/', 1)).toEqual(prints('https://b.example/', 9));
  expect(new Set(prints(`${SITE}/`, 1)).size).toBe(3);
});

test("a site's text makes no link or placeholder in SARIF", () => {
  expect(runOf([{ url: '[x](1) {0}\n' }]).results[0].message.text).toBe('Dead link [x] (1) {{0}}  (404 Not found)');
});

test("both files stay within GitHub's limits, keep what fails, and say what they leave out", () => {
  const long = `${SITE}/${'网'.repeat(2000)}`;
  const findings = [...range(6000, (index) => ({ url: long + index, fails: index < 200 })), { new: true }];
  const view = viewOf(findings, { notes: range(1000, () => long) });
  const [sarif, summary] = [reportSarif.end(view), summaryMarkdown.end(view)];
  const { results, invocations } = JSON.parse(sarif).runs[0];
  expect([Buffer.byteLength(sarif) < 1e7, Buffer.byteLength(summary) < 2 ** 20]).toEqual([true, true]);
  expect([results[0].properties.new, results.filter(({ level }) => level === 'error').length]).toEqual([true, 201]);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toMatch(/leaves out [\d,]+ less urgent/);
  expect(summary).toContain('Those are the first 25. 176 more in problems.csv.');
  expect(runOf(range(5001, () => ({}))).results).toHaveLength(5000);
});

test("in summary.md, a site's text is all code", () => {
  const report = { notes: [TRICKY], gaps: [{ reason: 'trap', count: 1, example: TRICKY }], startUrls: [TRICKY] };
  const stop = { stoppedBy: 'unreachable', whyInconclusive: TRICKY };
  const summary = summaryMarkdown.end(viewOf([{ url: TRICKY, fix: TRICKY, file: TRICKY }], { ...report, ...stop }));
  const inline = new MarkdownIt({ html: true }).parse(summary, {}).flatMap(({ children }) => children ?? []);
  const texts = (type) => inline.filter((token) => token.type === type).map(({ content }) => content);
  expect(texts('code_inline')).toEqual(range(7, () => TRICKY.replace('\n', ' ')));
  expect([...new Set(inline.map(({ type }) => type))].sort()).toEqual(['code_inline', 'text']);
  expect(summary).toMatch(/^## sitecensus: inconclusive/);
});
