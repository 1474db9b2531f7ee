import { dirname, join, resolve } from 'node:path';
import { rangesForStart } from '../fetch/address-guard.ts';
import type { Report } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import { systemClock } from '../model/clock.ts';
import type { Step } from '../plan/step.ts';
import type { CheckSettings } from '../read/list/parse-check.ts';
import { beginRun } from '../service/life-cycle.ts';
import type { Baseline } from '../service/site.ts';
import { type ParsedSettings, parseSettings, type Secrets, type SettingsInput } from '../settings/settings.ts';
import type { CrawlSpec } from '../settings/spec.ts';
import { loadSpec, stepKey } from '../storage/scratch.ts';
import { forgetScratchValue, readScratchValue } from '../storage/scratch-values.ts';
import { mountOf } from '../url/mount.ts';
import { checkoutOf } from './checkout.ts';
import { wasMeantAsFolder, withFolderHint } from './folder/mistyped-folder.ts';
import { mountFolders } from './folder/start-points.ts';
import { type CrawlOptions, folderSite, nextRun, placeOf, runAt, underSiteRules } from './folder-site.ts';
import type { ListSource } from './list-file.ts';
import { LocalRun, type LocalSpec, LogInRefused, type RunHooks, StartRefused } from './local-run.ts';
import { type Census, isResumable, ReportFolder } from './report-folder.ts';
import { type GivenAgain, needsOf, secretsGivenAgain } from './resume-secrets.ts';
import { type Staging, WORK } from './staging.ts';
import { type Audit, withNews } from './with-news.ts';

/** `list` is a check's list again, for the secrets in its rows. By default its file is read again. */
type ResumeOptions = RunHooks & GivenAgain & Pick<SettingsInput, 'notify'> & { list?: ListSource };

/** A crawl does not pay for loading the readers of lists. */
const listFiles = (): Promise<typeof import('./list-file.ts')> => import('./list-file.ts');

/** Takes the census of sites or built folders on this machine. Throws a `CensusError` if no audit is possible. */
export const crawl = (input: SettingsInput, options: CrawlOptions = {}): Promise<Census> =>
  auditHere({ input }, options);

/** Checks just the URLs of a list, on this machine. Throws a `CensusError` if no audit is possible. */
export const check = (list: ListSource, input: CheckSettings = {}, options: CrawlOptions = {}): Promise<Census> =>
  auditHere({ input, list }, options);

export function auditHere(audit: Audit, options: CrawlOptions): Promise<Census> {
  return withNews(audit, options, async () => {
    const { secrets, ...admitted } = await admit(audit);
    const subject = await underSiteRules({ ...admitted, place: placeOf(admitted) });
    const { settings, mounts, list } = subject;
    const { out, baseline: wanted = settings.baseline } = options;
    return nextRun(folderSite(subject, audit.input, out), options, async (folder, { baseline, ...start }) => {
      // The report that this run replaces is compared with only for news, but its pages save requests in any case.
      const replaced = wanted !== false && (await folder.published()) ? folder.path : undefined;
      const spec: LocalSpec = {
        ...start,
        ...subject,
        allowedRanges: await rangesFor(subject),
        checkout: checkoutOf(mounts[0]?.path ?? dirname(list?.file ?? '.')),
        pagesFrom: baseline ? resolve(baseline.name) : replaced,
        needs: needsOf(secrets),
      };
      return runIn(folder, spec, secrets, options, { typed: list ? [] : audit.input.urls, baseline });
    });
  });
}

/** A run that a console's service has admitted and begun. */
export interface OrderedRun {
  path: string;
  spec: CrawlSpec;
  secrets: Secrets;
  baselinePath?: string;
}

/** It may have waited for its turn, so its time counts from now. */
export function runOrdered({ path, spec, secrets, baselinePath }: OrderedRun, hooks: RunHooks): Promise<Census> {
  return ReportFolder.claim(path, async (folder) => {
    const here = { ...spec, startedAt: new Date().toISOString(), mounts: [], needs: needsOf(secrets) };
    const baseline = baselinePath === undefined ? undefined : { ...runAt(baselinePath), id: '' };
    return runIn(folder, { ...here, allowedRanges: await rangesFor(here) }, secrets, hooks, { baseline });
  });
}

async function admit({ input, list, again }: Audit): Promise<ParsedSettings & Pick<LocalSpec, 'mounts' | 'list'>> {
  if (again) return { ...parseSettings(input), ...again };
  if (list !== undefined) return { ...(await (await listFiles()).loadCheck(list, input)), mounts: [] };
  const { urls: starts, baseUrl } = input;
  const areTexts = Array.isArray(starts) && starts.every((start) => typeof start === 'string');
  const { urls, mounts } = areTexts ? await mountFolders(starts, baseUrl) : { urls: starts, mounts: [] };
  return { ...parseSettings({ ...input, urls }), mounts };
}

/** The rest of a host that the user named may be requested even if it is private. A learnt address opens nothing. */
function rangesFor({ settings, mounts }: Pick<LocalSpec, 'settings' | 'mounts'>): Promise<string[]> {
  const bases = settings.baseUrl && settings.external ? mounts.map(({ url }) => url) : [];
  const served = settings.urls.filter((url) => !mountOf(mounts, url));
  return rangesForStart([
    ...served,
    ...(settings.login ? [settings.login] : []),
    ...bases.filter((url) => new URL(url).pathname !== '/'),
  ]);
}

/** Goes on with the unfinished crawl in a report folder. Secrets are never saved, so it needs them again. */
export function resume(path: string, options: ResumeOptions = {}): Promise<Census> {
  return withNews({ input: { urls: [path], notify: options.notify } }, { ...options, out: path }, () =>
    ReportFolder.reopen(path, (folder) => resumeIn(folder, options)),
  );
}

async function resumeIn(folder: ReportFolder, options: ResumeOptions): Promise<Census> {
  const spec = (await loadSpec(folder.staging)) as LocalSpec;
  const published = await folder.published();
  const isPublished = published?.id === spec.id;
  // Only the clearing up was cut short. A second report would be wrong, since its copy of the baseline may be gone.
  if (isPublished && !isResumable(published)) {
    await folder.staging.clear();
    return { report: published as Report, folder: folder.path, resumeFrom: null };
  }

  const secrets = spec.list
    ? await (await listFiles()).secretsOfCheck(spec, options.list ?? options.urls?.[0], options)
    : secretsGivenAgain(spec, options);

  if (isPublished) await folder.takeBackPages();
  await undoStop(folder.staging);
  const resumed = { ...spec, resumedAt: new Date((options.clock ?? systemClock).now()).toISOString() };
  return runIn(folder, resumed, secrets, options);
}

/** A stop is only the last few steps of the log. Without them, the crawl is as it was just before. */
async function undoStop(store: Staging): Promise<void> {
  await store.remove(['report.json']);
  if (!(await store.read(`${WORK}stop`))) return;
  for (let step = (await store.list(`${WORK}steps/`)).length - 1; step >= 0; step--) {
    if (!(await readScratchValue<Step>(store, stepKey(store, step)))?.stop) break;
    await store.remove([stepKey(store, step)]);
    forgetScratchValue(store, stepKey(store, step));
  }
  await store.remove([`${WORK}stop`]);
}

async function runIn(
  folder: ReportFolder,
  draft: LocalSpec,
  secrets: Secrets,
  hooks: RunHooks,
  { typed = [], baseline }: { typed?: string[]; baseline?: Baseline } = {},
): Promise<Census> {
  try {
    const spec = await beginRun(folder.staging, draft, baseline, (...files) => folder.copyFrom(...files));
    const report = await new LocalRun(folder.staging, spec, secrets, hooks).run();
    const { whyInconclusive, kinds } = report;
    if (wasMeantAsFolder(whyInconclusive ?? '', typed)) throw new StartRefused(whyInconclusive);
    const census = await folder.publish(report);
    if (whyInconclusive === undefined || Object.values(kinds).some((count) => count > 0)) return census;
    // No start URL answered. There is a report, but it has no figures that a caller could use.
    throw new CensusError(`${whyInconclusive} The report is ${join(census.folder, 'report.html')}`);
  } catch (error) {
    // A mistyped password must not cost a resumed crawl its results.
    const mayGoOn = error instanceof LogInRefused && draft.resumedAt !== undefined;
    if (error instanceof StartRefused && !mayGoOn) await folder.staging.clear();
    const { syscall, code, message } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw withFolderHint(error, typed);
    const cause = code === 'ENOSPC' || code === 'EDQUOT' ? 'the disk is full' : message;
    throw new CensusError(
      `Cannot write to ${folder.path}: ${cause}. Fix that, then run: sitecensus resume ${folder.path}`,
    );
  }
}
