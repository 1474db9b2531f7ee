import type { Cost, Report } from '../../../../format/report-format.ts';
import { grouped, moment } from '../../../wording.ts';
import { type Content, html, type Markup } from '../markup.ts';
import { siteText } from '../site-text.ts';
import { urlLink } from '../url-link.ts';
import type { Section } from './section.ts';

const MOST_STARTS = 10;

function renderFact(name: string, value: Content): Markup {
  return html`<div><dt>${name}</dt><dd>${value}</dd></div>`;
}

function renderStarts(urls: string[]): Content {
  const more = urls.length - MOST_STARTS;
  return [
    html`<ul>${urls.slice(0, MOST_STARTS).map((url) => html`<li>${urlLink(url, '')}</li>`)}</ul>`,
    more > 0 && html`and ${grouped(more)} more, in <code>report.json</code>`,
  ];
}

function renderPairs(pairs: [name: string, value: string][]): Markup {
  return html`<ul class="pairs">${pairs.map(([name, value]) => html`<li><span>${name}</span> ${siteText(value)}</li>`)}</ul>`;
}

const asText = (value: unknown): string => (typeof value === 'object' ? JSON.stringify(value) : String(value));

function renderSettings(settings: Report['settings']): Markup {
  return renderPairs(
    Object.entries(settings)
      .map(([key, value]): [string, string] => [key, [value ?? []].flat().map(asText).join(', ')])
      .filter(([key, value]) => key !== 'urls' && value !== ''),
  );
}

function renderCost({ usd, usage, prices }: Cost): Content {
  const amount = usd < 0.0001 ? 'Under $0.0001' : `$${usd.toFixed(usd < 0.1 ? 4 : 2)}`;
  return [
    html`<b>${amount}</b>. Counted use times list prices (${prices}); not a bill.`,
    renderPairs(
      Object.entries(usage).map(([name, used]) => [
        name,
        used < 100 ? String(+used.toFixed(3)) : grouped(Math.round(used)),
      ]),
    ),
  ];
}

export function aboutSection(report: Report): Section {
  const facts = [
    renderFact('Start', renderStarts(report.startUrls)),
    renderFact(report.hosts.length === 1 ? 'Host' : 'Hosts', report.hosts.join(', ')),
    renderFact('Ran', `${moment(report.startedAt)} to ${moment(report.finishedAt)}`),
    report.changes && renderFact('Compared with', `The run of ${moment(report.changes.baseline.startedAt)}`),
    report.cost && renderFact('Estimated cost', renderCost(report.cost)),
    renderFact('Settings', renderSettings(report.settings)),
    renderFact('Made by', `${report.generator.replace('/', ' ')}, run ${report.id}`),
  ];
  return { id: 'about', title: 'About this run', body: html`<dl class="card facts">${facts}</dl>` };
}
