import { raw } from 'hono/html';
import type { JSX } from 'preact';
import { counted, day, grouped } from '../../../report/wording.ts';
import { findingLayout } from '../../../report/writers/html/lists/finding-layout.ts';
import type { RowContext } from '../../../report/writers/html/lists/list-layout.ts';
import type { ShownFinding } from '../../../report/writers/html/lists/shown-findings.ts';
import { shortUrl, urlLink } from '../../../report/writers/html/url-link.ts';
import type { AcceptEntry } from '../../../settings/option-values.ts';
import type { ListedProblem } from '../../jobs/problem-list.ts';
import type { RecheckResult } from '../../routes/problem-routes.ts';
import type { ShownRule } from '../../routes/routes.ts';
import { sitePath } from '../address.ts';
import { request } from '../api.ts';
import { useRules, useSession } from '../context.ts';
import { Ask, Field, type Values } from './forms.tsx';
import { Action, tell } from './notices.tsx';
import { Shared, Text } from './text.tsx';

/** Which site's problems are shown, and how far they are narrowed. */
export interface Listing {
  site: string;
  origin: string;
  startedAt: string;
  run?: string;
  owner?: string;
}

const [LINK, FAULT] = findingLayout('varied').columns;

export const nameOf = ({ noun }: ShownRule): string => noun.charAt(0).toUpperCase() + noun.slice(1);

/** As `report.html` shows it, with its first place. */
function asFinding(problem: ListedProblem, rule: ShownRule, { startedAt, origin }: Listing): ShownFinding {
  const { first, state, deadSince, detail } = problem;
  return {
    ...problem,
    rule: { ...rule, name: nameOf(rule), file: null },
    detail: detail?.replaceAll(`${origin}/`, '/'),
    deadSince: deadSince === startedAt ? undefined : deadSince,
    internal: true,
    failures: 0,
    isAccepted: state === 'accepted',
    places: { items: [first], total: 1 },
  };
}

function recheckInWords({ pages, hasMore, fixed, remaining, unseen, why }: RecheckResult): Parameters<typeof tell>[0] {
  const parts = [
    fixed > 0 && `Fixed in ${counted(fixed, 'place')}.`,
    remaining > 0 && `Still there in ${counted(remaining, 'place')}.`,
    (unseen > 0 || fixed + remaining === 0) &&
      `Could not tell${unseen > 0 ? ` for ${counted(unseen, 'place')}` : ''}${why ? `: ${why.replace(/\.$/, '')}` : ''}.`,
    hasMore && `That was the first ${counted(pages, 'page')}; the next run checks all.`,
  ];
  return { text: parts.filter(Boolean).join(' '), tone: fixed > 0 && remaining + unseen === 0 ? 'good' : 'warn' };
}

export function Recheck({
  site,
  about,
  ...subject
}: {
  site: string;
  about: string;
  url?: string;
  page?: string;
}): JSX.Element {
  const action = async (): Promise<void> =>
    tell(recheckInWords(await request('POST', sitePath(site, 'rechecks'), { body: subject })));
  return (
    <Action busy="Checking…" about={about} action={action}>
      Check again
    </Action>
  );
}

export async function unaccept(site: string, entries: AcceptEntry[]): Promise<void> {
  for (const body of entries) await request('DELETE', sitePath(site, 'acceptances'), { body });
  tell({ text: 'It counts as a problem again.' });
}

function Accept({
  problem,
  listing: { site, origin, owner },
}: {
  problem: ListedProblem;
  listing: Listing;
}): JSX.Element {
  const { owner: self } = useSession();
  const { url, pages, first } = problem;
  const unlessDead = problem.type !== 'dead' || undefined;
  async function accept({ reason, until, where }: Values): Promise<void> {
    const body = {
      url,
      unlessDead,
      reason,
      until: until || undefined,
      page: where === 'page' ? first.page : undefined,
      owner: where === 'owner' ? owner : undefined,
    };
    const entry = await request<AcceptEntry>('POST', sitePath(site, 'acceptances'), { body });
    tell({ text: `Accepted ${shortUrl(url, origin)}`, tone: 'good', undo: () => unaccept(site, [entry]) });
  }
  return (
    <Ask label="Accept" about={shortUrl(url, origin)} title="Accept this problem" submit="Accept" onSubmit={accept}>
      <p class="subject">{shortUrl(url, origin)}</p>
      <p>
        It leaves the open problems and fails no run. It is still checked
        {unlessDead && ', and opens again if the link dies'}. You can undo this.
      </p>
      <Field name="reason" label="Reason">
        {(props) => <input {...props} type="text" placeholder="Why it can stay as it is" autocomplete="off" />}
      </Field>
      <Field name="until" label="Until" help="After that day it is open again. Leave it empty to accept it for good.">
        {(props) => <input {...props} type="date" min={new Date().toISOString().slice(0, 10)} />}
      </Field>
      <Field name="where" label="Where">
        {(props) => (
          <select {...props}>
            {owner && owner !== '/' && !self && <option value="owner">On the pages of {owner}</option>}
            <option value="all">
              {self ? 'On all your pages' : 'On the whole site'}
              {pages > 1 && !owner && ` (${grouped(pages)} pages now)`}
            </option>
            <option value="page">Only on {shortUrl(first.page, origin)}</option>
          </select>
        )}
      </Field>
    </Ask>
  );
}

export function ProblemActions({ problem, listing }: { problem: ListedProblem; listing: Listing }): JSX.Element {
  const [rule, { owner: self }] = [useRules()(problem.type), useSession()];
  const { site, origin, run } = listing;
  const about = shortUrl(problem.url, origin);
  const undoable = problem.entries.filter(({ since, owner }) => since && (self === undefined || owner === self));
  return (
    <>
      {rule.canRecheck && !run && <Recheck site={site} url={problem.url} about={about} />}
      {problem.state === 'open' && !rule.isAdvice && <Accept problem={problem} listing={listing} />}
      {problem.state === 'accepted' && undoable.length > 0 && (
        <Action about={about} action={() => unaccept(site, undoable)}>
          Reopen
        </Action>
      )}
    </>
  );
}

export function acceptanceInWords({ owner, since, until }: AcceptEntry): string {
  return [
    owner && `for ${owner}`,
    since ? `since ${day(since)}` : "in the run's settings",
    until && `until ${day(until)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** The link, its fix and its first place. */
export function ProblemSummary({ problem, listing }: { problem: ListedProblem; listing: Listing }): JSX.Element {
  const finding = asFinding(problem, useRules()(problem.type), listing);
  const { state, entries, first } = problem;
  const context: RowContext = { origin: listing.origin, link: (url) => urlLink(url, listing.origin) };
  return (
    <>
      <Shared block of={LINK?.cell(finding, context)} />
      {state === 'accepted' && (
        <p class="because">
          <b>Accepted</b> {first.acceptedBecause && <Text of={first.acceptedBecause} />}{' '}
          {entries[0] && <span class="terms">({acceptanceInWords(entries[0])})</span>}
        </p>
      )}
    </>
  );
}

export function Fault({ problem, listing }: { problem: ListedProblem; listing: Listing }): JSX.Element {
  const rule = useRules()(problem.type);
  if (problem.state === 'fixed') return <span class="badge good">Fixed</span>;
  const tone = problem.state !== 'open' || rule.isAdvice ? 'quiet' : rule.severity === 'error' ? 'bad' : 'warn';
  return (
    <div class={`toned ${tone}`}>
      <Shared of={FAULT?.cell(asFinding(problem, rule, listing), { origin: listing.origin, link: () => raw('') })} />
    </div>
  );
}
