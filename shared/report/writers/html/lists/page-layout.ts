import { type Content, html } from '../markup.ts';
import { siteText } from '../site-text.ts';
import { fixOf, fixText, problemName } from './finding-layout.ts';
import { type ListLayout, numberColumn, type RowContext } from './list-layout.ts';
import { holdsAll, type Texts, termsLeftBy } from './narrowing.ts';
import { renderFile, renderLinkText, renderPosition, renderSome } from './places.ts';
import type { PageToEdit } from './shown-findings.ts';

type Problem = PageToEdit['problems'][number];

const FIRST_PROBLEMS = 5;

function problemTexts({ finding, place }: Problem): Texts {
  return [finding.url, place.text, problemName(finding), fixText(finding)];
}

function renderProblem({ finding, place }: Problem, { link }: RowContext): Content {
  const fix = fixOf(finding);
  return html`${renderPosition(place)} <span>${renderLinkText(place, finding.rule)} ${link(finding.url)} <span class="fault">${problemName(finding)}</span>${
    fix && html` <span class="fix"><b>Likely fix</b> ${link(fix)}</span>`
  }</span>`;
}

function renderPage({ url, title, file, problems }: PageToEdit, context: RowContext): Content {
  const list = { items: problems, total: problems.length };
  return [
    html`<p class="target">${context.link(url)}</p>`,
    (title || file) && html`<small>${title && siteText(title)} ${renderFile(file)}</small>`,
    html`<div class="edits">${renderSome(list, context.places ?? FIRST_PROBLEMS, (problem) => renderProblem(problem, context), 'problems.csv')}</div>`,
  ];
}

export const pageLayout: ListLayout<PageToEdit> = {
  columns: [
    { title: 'Page', role: 'main', cell: renderPage, sortKey: ({ url }) => url },
    numberColumn('Problems', ({ problems }) => problems.length),
  ],
  filters: [],
  texts: ({ url, title, file, problems }) => [
    url,
    title,
    file,
    ...problems.flatMap(({ finding }) => [finding.url, fixOf(finding)]),
  ],
  narrowed(page, { terms, covers }) {
    const left = termsLeftBy([page.url, page.title, page.file], terms);
    const problems = page.problems.filter(
      (problem) => (covers?.(problem.place) ?? true) && (left.length === 0 || holdsAll(problemTexts(problem), left)),
    );
    return problems.length > 0 ? { ...page, problems } : undefined;
  },
};
