import { dirname, join, resolve } from 'node:path';
import { rangesForStart } from '../fetch/address-guard.ts';
import { keptBaseline } from '../format/kept-baseline.ts';
import type { Report } from '../format/report-format.ts';
import { CensusError } from '../model/census-error.ts';
import { systemClock } from '../model/clock.ts';
import type { Step } from '../plan/step.ts';
import type { CheckSettings } from '../read/list/parse-check.ts';
import { checkFailOn } from '../report/fail-on.ts';
import { isLoggedIn, parseSettings, reusesPages, type Secrets, type SettingsInput } from '../settings/settings.ts';
import { loadSpec, saveSpec, stepKey } from '../storage/scratch.ts';
import { forgetScratchValue, readScratchValue } from '../storage/scratch-values.ts';
import { mountOf } from '../url/mount.ts';
import { checkoutOf } from './checkout.ts';
import { wasMeantAsFolder, withFolderHint } from './folder/mistyped-folder.ts';
import { mountFolders } from './folder/start-points.ts';
import type { ListSource } from './list-file.ts';
import { keepBaseline, keptIn, type LocalBaseline, lastLikeRun, namedBaseline, placeOf } from './local-baseline.ts';
import { LocalRun, type LocalSpec, type RunHooks, StartRefused } from './local-run.ts';
import { throwIfNothingSeen } from './nothing-seen.ts';
import { reportIn } from './report-files.ts';
import { type Census, ReportFolder } from './report-folder.ts';
import { newRunId, siteFolder, wantsNews } from './report-places.ts';
import { type GivenAgain, needsOf, secretsGivenAgain } from './resume-secrets.ts';
import { type Staging, WORK } from './staging.ts';
import { auditOfList, withNews } from './with-news.ts';

export interface CrawlOptions extends RunHooks {
  /** The report folder. By default a new one under `./sitecensus-reports/<site>/`. */
  out?: string;
  /** An earlier report to compare with, or `false` for none. By default the last run that is like this one. */
  baseline?: string | false;
}

/** `list` is a check's list again, for the secrets in its rows. By default its file is read again. */
type ResumeOptions = RunHooks & GivenAgain & Pick<SettingsInput, 'notify'> & { list?: ListSource };
type Subject = Pick<LocalSpec, 'settings' | 'loggedIn' | 'mounts' | 'list'>;

/** A crawl does not pay for loading the readers of lists. */
const listFiles = (): Promise<typeof import('./list-file.ts')> => import('./list-file.ts');

const scratchIn = (store: Staging): { store: Staging; workPrefix: string } => ({ store, workPrefix: WORK });
const timeOf = ({ clock = systemClock }: RunHooks): Date => new Date(clock.now());

/** Takes the census of sites or built folders on this machine. Throws a `CensusError` if no audit is possible. */
export async function crawl(input: SettingsInput, options: CrawlOptions = {}): Promise<Census> {
  return withNews(input, options, () => crawlSites(input, options));
}

async function crawlSites(input: SettingsInput, options: CrawlOptions): Promise<Census> {
  const isList = Array.isArray(input.urls) && input.urls.every((start) => typeof start === 'string');
  const { urls, mounts } = isList ? await mountFolders(input.urls, input.baseUrl) : { urls: input.urls, mounts: [] };
  const { settings, secrets } = parseSettings({ ...input, urls });
  return begin({ settings, loggedIn: isLoggedIn(secrets), mounts }, secrets, options, input).catch((error) =>
    Promise.reject(withFolderHint(error, input.urls)),
  );
}

/** Checks just the URLs of a list, on this machine. Throws a `CensusError` if no audit is possible. */
export async function check(
  source: ListSource,
  input: CheckSettings = {},
  options: CrawlOptions = {},
): Promise<Census> {
  return withNews(auditOfList(source, input), options, async () => {
    const { secrets, ...subject } = await (await listFiles()).loadCheck(source, input);
    return begin({ ...subject, mounts: [] }, secrets, options, input);
  });
}

/** `typed` has the settings as the user gave them. */
async function begin(
  subject: Subject,
  secrets: Secrets,
  options: CrawlOptions,
  typed: Partial<SettingsInput>,
): Promise<Census> {
  const { settings, mounts, list } = subject;
  checkFailOn(settings, options.baseline);

  const [first = ''] = settings.urls;
  const site = siteFolder(first, mountOf(mounts, first)?.root);
  const { out } = options;
  const place = placeOf(subject);
  const wanted = options.baseline ?? settings.baseline ?? true;
  const { baseline, notes } =
    wanted === true
      ? await lastLikeRun({ ...subject, place }, { site, out, wantsNews: wantsNews(typed) })
      : { baseline: wanted ? await namedBaseline(wanted, subject, out) : null, notes: [] };

  // The report that this run replaces is compared with only for news, but its pages save requests in any case.
  const stored = baseline?.path ?? (wanted && out !== undefined && (await reportIn(out)) ? out : undefined);

  // The rest of a host that the user named may be requested even if it is private. A learnt address opens nothing.
  const givenHosts =
    settings.baseUrl && settings.external
      ? mounts.map(({ url }) => url).filter((url) => new URL(url).pathname !== '/')
      : [];
  const startedAt = timeOf(options);
  const spec: LocalSpec = {
    id: newRunId(startedAt),
    startedAt: startedAt.toISOString(),
    ...subject,
    allowedRanges: await rangesForStart([...settings.urls.filter((url) => !mountOf(mounts, url)), ...givenHosts]),
    mounts,
    checkout: checkoutOf(mounts[0]?.path ?? dirname(list?.file ?? '.')),
    place,
    notes,
    baseline: null,
    pagesFrom: stored !== undefined && reusesPages(settings) ? resolve(stored) : undefined,
    needs: needsOf(secrets),
  };
  return ReportFolder.claim(out ?? join(site, spec.id), (folder) =>
    runIn(folder, { ...spec, notes: notes.length > 0 ? notes : folder.notes }, secrets, options, {
      typed: typed.urls,
      baseline,
    }),
  );
}

/** Goes on with the unfinished crawl in a report folder. Secrets are never saved, so it needs them again. */
export function resume(path: string, options: ResumeOptions = {}): Promise<Census> {
  return withNews({ urls: [path], notify: options.notify }, { ...options, out: path }, () =>
    ReportFolder.reopen(path, (folder) => resumeIn(folder, options)),
  );
}

async function resumeIn(folder: ReportFolder, options: ResumeOptions): Promise<Census> {
  const spec = (await loadSpec(scratchIn(folder.staging))) as LocalSpec;
  const published = await folder.published();
  const isPublished = published?.id === spec.id;
  // Only the clearing up was cut short. A second report would be wrong, since its copy of the baseline may be gone.
  if (isPublished && published.stoppedBy !== 'cancelled') {
    await folder.staging.clear();
    return { report: published as Report, folder: folder.path, resumeFrom: null };
  }

  const secrets = spec.list
    ? await (await listFiles()).secretsOfCheck(spec, options.list ?? options.urls?.[0], options.headers)
    : secretsGivenAgain(spec, options);

  if (isPublished) await folder.takeBackPages();
  await undoStop(folder.staging);
  const resumed = { ...spec, resumedAt: timeOf(options).toISOString() };
  return runIn(folder, resumed, secrets, options);
}

/** A stop is only the last few steps of the log. Without them, the crawl is as it was just before. */
async function undoStop(store: Staging): Promise<void> {
  const scratch = scratchIn(store);
  const { workPrefix } = scratch;
  await store.remove(['report.json']);
  if (!(await store.read(`${workPrefix}stop`))) return;
  for (let step = (await store.list(`${workPrefix}steps/`)).length - 1; step >= 0; step--) {
    if (!(await readScratchValue<Step>(store, stepKey(scratch, step)))?.stop) break;
    await store.remove([stepKey(scratch, step)]);
    forgetScratchValue(store, stepKey(scratch, step));
  }
  await store.remove([`${workPrefix}stop`]);
}

async function runIn(
  folder: ReportFolder,
  spec: LocalSpec,
  secrets: Secrets,
  hooks: RunHooks,
  { typed = [], baseline }: { typed?: string[]; baseline?: LocalBaseline | null } = {},
): Promise<Census> {
  try {
    const { staging } = folder;
    if (baseline) await keepBaseline(baseline, staging);
    await saveSpec(scratchIn(staging), spec);
    const kept = (await keptBaseline(scratchIn(staging))) && keptIn(staging);
    const report = await new LocalRun(staging, { ...spec, baseline: kept }, secrets, hooks).run();
    if (wasMeantAsFolder(report.whyInconclusive ?? '', typed)) throw new StartRefused(report.whyInconclusive);
    return throwIfNothingSeen(await folder.publish(report));
  } catch (error) {
    if (error instanceof StartRefused) await folder.staging.clear();
    const { syscall, code, message } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    const cause = code === 'ENOSPC' || code === 'EDQUOT' ? 'the disk is full' : message;
    throw new CensusError(
      `Cannot write to ${folder.path}: ${cause}. Fix that, then run: sitecensus resume ${folder.path}`,
    );
  }
}
