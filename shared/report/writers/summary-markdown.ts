import { isInconclusive, type Report } from '../../format/report-format.ts';
import { clipped, describeFinding, describeGate, type Listing, listingsOf } from '../findings/gate-wording.ts';
import { changedLinks, newlyBrokenPhrases, openLinksOf } from '../link-figures.ts';
import { counted, gapPhrase, grouped, position, STOPS } from '../wording.ts';
import type { Writer } from './writer.ts';

/** With `clipped`, this keeps the file far below the 1 MiB of a step summary. */
const SHOWN = { findings: 25, notes: 20 };

/** Only a code span keeps GitHub from making links, mentions and emoji of text. No table is used: a `|` would end it. */
function code(text: string): string {
  const line = clipped(text, 300).replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, ' ');
  const fence = '`'.repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)));
  return fence.length === 1 && line !== '' ? `\`${line}\`` : `${fence} ${line} ${fence}`;
}

function listingBlocks({ title, inTemplate, groups, rest }: Listing): string[] {
  const lines = groups.flatMap((group) => [
    `- ${code(group[0]?.file ?? group[0]?.page ?? '')}`,
    ...group.map((finding) => `  - ${position(finding)}: ${describeFinding(finding, code)}`),
  ]);
  const once = inTemplate.map((finding) => `- ${describeFinding(finding, code)}`);
  return [`### ${title}`, [...once, ...lines].join('\n'), rest ?? ''];
}

function remarkBlocks({ gaps, notes }: Report): string[] {
  const items = [
    ...gaps.map((gap) => `- Not seen: ${gapPhrase(gap)}, such as ${code(gap.example)}`),
    ...notes.slice(0, SHOWN.notes).map((note) => `- ${code(note)}`),
    ...(notes.length > SHOWN.notes ? [`- ${grouped(notes.length - SHOWN.notes)} more in report.json`] : []),
  ];
  return items.length > 0 ? ['### Notes', items.join('\n')] : [];
}

function renderSummary(report: Report): string {
  const { gate, counts, kinds, stoppedBy, whyInconclusive, startUrls } = report;
  const changes = report.changes && changedLinks(report.changes);
  const verdict = isInconclusive(report) ? 'inconclusive' : gate.failed > 0 ? 'failed' : 'passed';
  const figures = [
    counted(kinds.html ?? 0, 'page'),
    counted(counts.urls + counts.external, 'URL'),
    counted(openLinksOf(report, 'dead'), 'dead link'),
    `${grouped(openLinksOf(report, 'unsure'))} unsure`,
    ...(changes
      ? [`${grouped(changes.newlyDead)} newly dead`, ...newlyBrokenPhrases(changes), `${grouped(changes.fixed)} fixed`]
      : []),
  ];
  const blocks = [
    `## sitecensus: ${verdict}`,
    stoppedBy ? `${STOPS[stoppedBy]} ${whyInconclusive ? code(whyInconclusive) : ''}`.trim() : '',
    isInconclusive(report) ? '' : describeGate(gate),
    `${code(startUrls[0] ?? '')}: ${figures.join(', ')}.`,
    ...listingsOf(gate, SHOWN.findings).flatMap(listingBlocks),
    ...remarkBlocks(report),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

export const summaryMarkdown: Writer = { file: 'summary.md', end: ({ report }) => renderSummary(report) };
