import type { Report } from '../../../../format/report-format.ts';
import { day, grouped, moment } from '../../../wording.ts';
import { html, type Markup } from '../markup.ts';

/** A line through two or more runs. Positions are percentages, so it stretches while its dots and text do not. */
export function renderTrend(title: string, runs: Report['trend'], key: 'dead' | 'pages', tone: string): Markup {
  const most = Math.max(1, ...runs.map((run) => run[key]));
  const points = runs.map((run, index) => ({
    x: `${((100 * index) / (runs.length - 1)).toFixed(2)}%`,
    y: `${(100 - (100 * run[key]) / most).toFixed(2)}%`,
    label: `${moment(run.startedAt)}: ${grouped(run[key])}${run.complete ? '' : ' (partial)'}`,
    complete: run.complete,
  }));
  const lines = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    return next && html`<line x1="${x}" y1="${y}" x2="${next.x}" y2="${next.y}"/>`;
  });
  const dots = points.map(
    ({ x, y, label, complete }) =>
      html`<circle${!complete && html` class="hollow"`} cx="${x}" cy="${y}" r="${runs.length > 30 ? 2 : 3.5}"><title>${label}</title></circle>`,
  );
  const ends = [runs[0], runs.at(-1)].flatMap((run) => run ?? []);
  const [from, to] = ends.map((run) => grouped(run[key]));
  return html`<figure class="card trend"><figcaption>${title} <span>${from} → ${to}</span></figcaption>
<div class="scale" aria-hidden="true"><span>${grouped(most)}</span><span>0</span></div>
<svg class="${tone}" role="img" aria-label="${points.map(({ label }) => label).join('; ')}">${lines}${dots}</svg>
<div class="dates">${ends.map(({ startedAt }) => html`<span>${day(startedAt)}</span>`)}</div>
${runs.some(({ complete }) => !complete) && html`<small>A hollow dot is a partial crawl.</small>`}</figure>`;
}
