import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../../report/wording.ts';
import type { SiteChange } from '../../../service/sites/change-site.ts';
import type { SiteRecord } from '../../../service/sites/site-record.ts';
import { go, sitePath } from '../address.ts';
import { Failure, request } from '../api.ts';
import { type SiteProps, useSession } from '../context.ts';
import { Ask, Field, Form, type Values } from '../parts/forms.tsx';
import { Action, tell } from '../parts/notices.tsx';
import { OptionField, settingOf, textOf } from '../parts/option-field.tsx';
import { cronOf, ScheduleFields } from '../parts/schedule-fields.tsx';
import { Loaded, Title } from '../parts/states.tsx';
import { When } from '../parts/text.tsx';

const WHAT = ['urls', 'include', 'exclude', 'words', 'external', 'documents'];
const LOG_IN = ['login', 'user', 'password', 'headers'];
const NEWS = ['notify'];

type Saved = Pick<SiteRecord, 'cron' | 'timeZone' | 'keepRuns' | 'loggedIn' | 'notifies'> & {
  settings?: Record<string, unknown>;
};

/** It sends only what was changed in it, so that a colleague's change to another field holds. */
function SettingsForm({
  site,
  saved,
  onSaved,
}: Pick<SiteProps, 'site'> & { saved: Saved; onSaved(saved: Saved): void }): JSX.Element {
  const { fields, isStack } = useSession();
  const [{ settings = {}, cron, timeZone, keepRuns, loggedIn, notifies }] = useState(saved);
  async function send(body: SiteChange, text: string): Promise<void> {
    onSaved(await request<SiteRecord>('PATCH', sitePath(site.name), { body }));
    tell({ text, tone: 'good' });
  }
  async function save(typed: Values): Promise<void> {
    const changed = fields.filter(
      (field) => (typed[field.key] ?? '').replaceAll('\r', '') !== textOf(field, settings[field.key]),
    );
    const [newCron, kept] = [cronOf(typed), typed.keepRuns?.trim() ?? ''];
    if (!/^([1-9]\d*)?$/.test(kept)) throw new Failure('Give a whole number, 1 or more.', 400, 'keepRuns');
    const change = {
      settings: Object.fromEntries(changed.map((field) => [field.key, settingOf(field, typed[field.key] ?? '')])),
      ...(newCron !== (cron ?? null) && { cron: newCron }),
      ...(typed.timeZone && typed.timeZone !== timeZone && { timeZone: typed.timeZone }),
      ...(kept !== String(keepRuns ?? '') && { keepRuns: Number(kept) || null }),
    };
    return send(change, 'Saved. The next run uses these settings.');
  }
  const show = (keys: string[], isSaved = false): JSX.Element[] =>
    keys
      .flatMap((key) => fields.filter((field) => field.key === key))
      .map((field) => (
        <OptionField key={field.key} option={field} value={settings[field.key]} isSaved={isSaved && field.isSecret} />
      ));
  const others = fields.filter(({ key }) => ![...WHAT, ...LOG_IN, ...NEWS].includes(key));
  const forget = (keys: string[], text: string) => () =>
    send({ settings: Object.fromEntries(keys.map((key) => [key, null])) }, text);
  return (
    <Form class="settings" submit="Save" onSubmit={save}>
      <fieldset class="card padded">
        <legend>What to crawl</legend>
        {show(WHAT)}
      </fieldset>
      <fieldset class="card padded">
        <legend>When</legend>
        <ScheduleFields cron={cron} timeZone={timeZone} />
        <small>
          {site.nextRun && (
            <>
              The next run is <When time={site.nextRun} />.{' '}
            </>
          )}
          {isStack
            ? 'The stack runs it, also while no console is open.'
            : 'The console must be running then. A run that it missed is made up for when it starts.'}
        </small>
        <Field name="keepRuns" label="Runs to keep" class="number" help="Older ones are deleted, with their reports.">
          {(props) => (
            <input {...props} type="text" inputMode="numeric" placeholder="all" defaultValue={String(keepRuns ?? '')} />
          )}
        </Field>
        {show(NEWS, notifies)}
        {notifies && <Action action={forget(NEWS, 'The webhook is forgotten.')}>Forget the webhook</Action>}
      </fieldset>
      <details class="fold" open={loggedIn}>
        <summary>
          <b>Log-in</b>
          <span class="note">For a private site. It is sealed, and never shown again.</span>
          {loggedIn && <span class="badge good">Saved</span>}
        </summary>
        <div class="padded">
          {show(LOG_IN, loggedIn)}
          {loggedIn && <Action action={forget(LOG_IN, 'The log-in is forgotten.')}>Forget the log-in</Action>}
        </div>
      </details>
      <details class="fold">
        <summary>
          <b>More settings</b>
          <span class="note">Pace, limits and what is checked.</span>
        </summary>
        <div class="padded in-columns">
          {show(
            others.toSorted((a, b) => Number(a.kind === 'switch') - Number(b.kind === 'switch')).map(({ key }) => key),
          )}
        </div>
      </details>
    </Form>
  );
}

export function Settings({ site, overview }: SiteProps): JSX.Element {
  const [last, setLast] = useState<{ round: number; saved?: Saved }>({ round: 0 });
  const form = (settings: Saved['settings']): JSX.Element => (
    <SettingsForm
      key={last.round}
      site={site}
      saved={last.saved ?? { ...site, settings }}
      onSaved={(saved) => setLast({ round: last.round + 1, saved })}
    />
  );
  async function remove(): Promise<void> {
    await request('DELETE', sitePath(site.name, '', { runs: 'true' }));
    go('/');
    tell({ text: `${site.name} is removed.` });
  }
  const remover = (
    <Ask label="Remove site" title={`Remove ${site.name}?`} submit="Remove" kind="danger" onSubmit={remove}>
      <p>
        Its settings, owners and acceptances are deleted
        {site.runs.length > 0 &&
          `, and so ${site.runs.length > 1 ? 'are' : 'is'} its ${counted(site.runs.length, 'run')}`}
        . This cannot be undone.
      </p>
    </Ask>
  );
  return (
    <>
      <Title>Settings</Title>
      {site.settings || !site.current || overview.failure ? (
        form(site.settings ?? { urls: [site.url] })
      ) : (
        <Loaded answer={overview}>
          {({ given, command }) =>
            command ? (
              <p class="notice">
                Only the command reads folders and lists, so it has this site's settings: <code>{command}</code>
              </p>
            ) : (
              form(given)
            )
          }
        </Loaded>
      )}
      <div class="removal">{remover}</div>
    </>
  );
}
