import { DomUtils, parseDocument } from 'htmlparser2';
import { expect, test } from 'vitest';
import { junitXml } from '../../../shared/report/writers/junit.ts';
import { excerpt, finding, SITE, sampleView } from './sample-view.ts';

function read(view) {
  const document = parseDocument(junitXml.end(view), { xmlMode: true });
  const all = (tag) => DomUtils.getElementsByTagName(tag, document);
  const results = (tag) =>
    all(tag).map((node) => [node.parent.attribs.name, node.attribs.message, DomUtils.textContent(node)]);
  return { totals: all('testsuites')[0].attribs, failures: results('failure'), skipped: results('skipped') };
}

test('a healthy site passes', () => {
  expect(read(sampleView()).totals).toMatchObject({ tests: '3', failures: '0', skipped: '0', time: '90' });
});

test('a faulty URL is one failure with its places, and an unsure one is no failure', () => {
  const places = excerpt([{ page: `${SITE}/a`, line: 4, text: 'Q&A <new>' }], 3);
  const { totals, failures, skipped } = read(
    sampleView({
      dead: excerpt([finding('/Gone?a&b', { pages: 3, places, fix: `${SITE}/gone` })]),
      unsure: excerpt([finding('/slow', { status: null, reason: 'timeout', failures: 0 })]),
    }),
  );
  expect(totals).toMatchObject({ tests: '4', failures: '1', skipped: '1' });
  expect(failures).toEqual([
    [
      `${SITE}/Gone?a&b`,
      '404 Not found, linked from 3 pages',
      `The server answered with an error status.\nLikely fix: ${SITE}/gone\nDead since 2026-03-02T06:00:00.000Z\n${SITE}/a line 4: Q&A <new>\nand 2 more places, in problems.csv`,
    ],
  ]);
  expect(skipped[0][1]).toBe('Timeout, linked from 1 page');
});

test('a cut list, a cut crawl and a check that was off are all told', () => {
  const report = { complete: false, stoppedBy: 'max-time', settings: { fragments: false } };
  const { failures, skipped } = read(sampleView({ dead: excerpt([finding('/a')], 2500) }, report));
  expect(failures[1][1]).toBe('This file shows 1 of 2,500 dead links. All are in problems.csv.');
  expect(skipped.map(([, message]) => message)).toEqual([
    'Fragments were not checked.',
    'The crawl stopped at its time limit. Only part of the site was checked.',
  ]);
});

test('characters that XML forbids are replaced, and the rest survive', () => {
  const text = '\0\x0b\x1b\uffff\ud800 ]]>"\' 网😀';
  const view = sampleView({
    malformed: excerpt([finding(text, { places: excerpt([{ page: SITE, line: 1, text }]) })]),
  });
  const [[name, , details]] = read(view).failures;
  const kept = `${'\ufffd'.repeat(5)} ]]>"' 网😀`;
  expect(name).toBe(SITE + kept);
  expect(details).toContain(kept);
  expect(junitXml.end(view)).not.toContain(']]>');
});
