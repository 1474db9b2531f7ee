import { raw } from 'hono/html';
import { grouped } from '../report/wording.ts';
import { LOGO, renderHead } from '../report/writers/html/head.ts';
import { type Content, html, type Markup } from '../report/writers/html/markup.ts';
import { hasContent, renderSection, renderSectionLink, type Section } from '../report/writers/html/sections/section.ts';
import { siteText } from '../report/writers/html/site-text.ts';
import { urlLink } from '../report/writers/html/url-link.ts';
import { type Breakage, MAP_FILES, type Move, type MoveRow, RESULTS } from './move.ts';
import { BREAKAGE_WORDING, headlineOf, RESULT_WORDING } from './wording.ts';

/** A list that asks for work shows more than one that is fine. */
const MOST_ROWS = { open: 1000, done: 50 };
const TONES: Partial<Record<MoveRow['result'], Section['tone']>> = { lost: 'bad', moved: 'bad', unsure: 'warn' };

type Column<Item> = [title: string, role: 'main' | 'label' | 'number', cell: (item: Item) => Content];

function table<Item>(label: string, file: string, items: Item[], most: number, columns: Column<Item>[]): Markup {
  const headings = columns.map(([title, role]) => html`<th scope="col" class="${role}">${title}</th>`);
  const row = (item: Item): Markup =>
    html`<tr>${columns.map(([, role, cell]) => html`<td class="${role}">${cell(item)}</td>`)}</tr>`;
  const rest =
    items.length > most &&
    html`<p class="list-end"><span class="partial">The first ${grouped(most)} of ${grouped(items.length)}. All are in <code>${file}</code>.</span></p>`;
  return html`<div class="list"><table aria-label="${label}"><thead><tr>${headings}</tr></thead><tbody>${items.slice(0, most).map(row)}</tbody></table>${rest}</div>`;
}

function resultSection({ rows, from, to }: Move, result: MoveRow['result']): Section {
  const items = rows.filter((row) => row.result === result);
  const page = (row: MoveRow): Content => [
    html`<div class="target">${urlLink(row.old, from)}</div>`,
    row.title !== '' && html`<small>${siteText(row.title)}</small>`,
    row.new !== null &&
      result !== 'kept' &&
      html`<p class="fix"><b>Now at</b> ${urlLink(row.new, to)}${result !== 'redirected' && `, by its ${row.by}`}</p>`,
    row.candidates.map((url) => html`<p class="fix">Perhaps ${urlLink(url, to)}</p>`),
  ];
  const answer: Column<MoveRow> = [
    'Its path answers',
    'label',
    (row) => html`<small>${siteText(row.answer ?? '')}</small>`,
  ];
  const wording = RESULT_WORDING[result];
  const tone = TONES[result];
  const body = table(wording.title, 'moves.csv', items, tone ? MOST_ROWS.open : MOST_ROWS.done, [
    ['Old page', 'main', page],
    ...(tone ? [answer] : []),
    ['Linked from', 'number', (row) => grouped(row.inlinks)],
  ]);
  return { id: result, ...wording, count: items.length, tone, body };
}

function breakageSection({ broken, to }: Move, problem: Breakage['problem']): Section {
  const items = broken.filter((one) => one.problem === problem);
  const detail = (text: string): Content => (problem === 'old-host' ? urlLink(text, to) : siteText(text));
  const wording = BREAKAGE_WORDING[problem];
  const body = table(wording.title, 'broken.csv', items, MOST_ROWS.open, [
    [
      'New page',
      'main',
      (one) => html`<div class="target">${urlLink(one.new, to)}</div><p class="detail">${detail(one.detail)}</p>`,
    ],
  ]);
  return { id: problem, ...wording, count: items.length, tone: 'warn', body };
}

function unmappedSection({ unmapped, from, to }: Move): Section {
  const title = 'Not in a map';
  const body = table(title, 'unmapped.csv', unmapped, MOST_ROWS.open, [
    [
      'Old page',
      'main',
      (one) =>
        html`<div class="target">${urlLink(one.old, from)}</div><p class="fix"><b>Now at</b> ${urlLink(one.new, to)}</p><p class="detail">${siteText(one.why)}</p>`,
    ],
    ['Map', 'label', (one) => html`<code>${one.map}</code>`],
  ]);
  return {
    id: 'unmapped',
    title,
    lead: 'These have moved, and this map has no safe rule for them.',
    count: unmapped.length,
    tone: 'warn',
    body,
  };
}

/** One page that needs no network and no script. */
export function renderMove(move: Move): string {
  const { from, to, counts, notes } = move;
  const [open, done] = [RESULTS.filter((result) => TONES[result]), RESULTS.filter((result) => !TONES[result])];
  const problems = Object.keys(BREAKAGE_WORDING) as Breakage['problem'][];
  const groups = [
    [...open.map((result) => resultSection(move, result)), unmappedSection(move)],
    problems.map((problem) => breakageSection(move, problem)),
    done.map((result) => resultSection(move, result)),
  ].map((group) => group.filter(hasContent));
  const figures = RESULTS.map(
    (result) => html`<div><dt>${RESULT_WORDING[result].title}</dt><dd>${grouped(counts[result])}</dd></div>`,
  );
  const maps = MAP_FILES.map((name, index) => html`${['', ', ', ' and '][index]}<code>${name}</code>`);
  return String(html`<!doctype html>
<html lang="en">
${renderHead(headlineOf(move))}
<body>
<a class="skip" href="#report">Skip to the report</a>
<header><div><a class="brand" href="#overview" aria-label="sitecensus: to the overview">${raw(LOGO)}<span>sitecensus</span></a></div></header>
<div class="frame">
<nav aria-label="Contents">${groups.map((group) => html`<div>${group.map(renderSectionLink)}</div>`)}</nav>
<main id="report">
<section id="overview" aria-label="Overview">
<p class="run">${urlLink(`${from}/`, '-')}<span>to</span>${urlLink(`${to}/`, '-')}</p>
<h1>${headlineOf(move)}</h1>
${counts.moved > 0 && html`<p class="summary">The redirects for the moved pages lie beside this page, as ${maps}.</p>`}
<div class="card"><dl class="figures">${figures}</dl></div>
${notes.length > 0 && html`<ul class="notes">${notes.map((note) => html`<li>${siteText(note)}</li>`)}</ul>`}
</section>
${groups.flat().map(renderSection)}
</main>
</div>
</body>
</html>
`);
}
