import { randomUUID } from 'node:crypto';
import { CensusError } from '../../model/census-error.ts';
import type { CookieVault } from '../../model/ports.ts';
import { entriesOf } from '../../read/form/forms.ts';
import { findLogInForm, type LogInForm } from '../../read/form/log-in-form.ts';
import type { Secrets } from '../../settings/settings.ts';
import { SESSION_KEY } from '../cookies.ts';
import type { WorkerTools } from '../task-runner.ts';
import { FormBrowser, nameOf, type Page } from './form-browser.ts';
import { checkDestination, isOnSites } from './password-guard.ts';
import { offersLogIn, offersLogOut, refusalOn, wantsCode } from './refusal-signs.ts';

/** Holds why the log-in failed, or nothing if it did not. */
const OUTCOME_KEY = 'log-in-outcome';
const CLAIM_MS = 30 * 86_400_000;
const POLL_MS = 1000;
const BY_HAND = "Log in with a browser, and send its cookie with --header 'Cookie: ...'.";

/** One log-in by a form. Each of its faults is a `CensusError`. */
class LogIn {
  private readonly browser: FormBrowser;
  private readonly url: URL;
  private hasSent = false;

  constructor(
    private readonly tools: WorkerTools,
    private readonly secrets: Secrets,
  ) {
    this.browser = new FormBrowser(tools);
    this.url = new URL(tools.spec.settings.login ?? '');
  }

  /** Gives why it failed, or nothing. `null` means that another process has the claim to send the password. */
  async attempt(vault: CookieVault): Promise<string | null> {
    const { ledger, clock } = this.tools.backend;
    try {
      let page = await this.browser.open(this.url);
      let form = this.formOn(page);
      if (!form.password) {
        page = await this.browser.follow(await this.submit(page, form));
        form = this.formOn(page, true);
      }
      if (!(await ledger.lease('log-in', randomUUID(), clock.now() + CLAIM_MS))) return null;
      await this.sendPassword(page, form);
      await this.browser.cookies.saveIn(vault, SESSION_KEY);
      return '';
    } catch (error) {
      if (!(error instanceof CensusError)) throw error;
      const fate = this.hasSent ? 'The password is not tried again.' : 'The password was not sent.';
      return this.tools.edge.hide(`Cannot log in at ${nameOf(this.url)}. ${error.message} ${fate}`);
    }
  }

  private formOn(page: Page, needsPassword = false): LogInForm {
    const named = [this.url, ...this.tools.spec.settings.urls.map((url) => new URL(url))];
    if (!isOnSites(page.url, named))
      throw new CensusError(`It leads to another site. If you trust that one, give --login ${nameOf(page.url)}.`);
    const form = findLogInForm(page.forms);
    if (!form && page.status >= 400) throw new CensusError(`It answered with status ${page.status}.`);
    if (!form || (needsPassword && !form.password))
      throw new CensusError(`It has no log-in form, or scripts make it. ${BY_HAND}`);
    // Any other would put the password in the address.
    if ((form.button?.attributes.formmethod ?? form.attributes.method)?.toLowerCase() !== 'post')
      throw new CensusError(`Its form is not sent by POST, or scripts send it. ${BY_HAND}`);
    if (form.user && this.secrets.user === undefined)
      throw new CensusError('Its form asks for a user name. Set SITECENSUS_USER, or the setting "user".');
    return form;
  }

  private async submit(page: Page, form: LogInForm, to?: URL): Promise<Page> {
    const written = (form.button?.attributes.formaction ?? form.attributes.action)?.trim();
    const base = URL.parse(page.base ?? '', page.url.href) ?? page.url;
    const action = to ?? URL.parse(written || page.url.href, base.href);
    if (!action || !/^https?:$/.test(action.protocol)) throw new CensusError(`Scripts send its form. ${BY_HAND}`);
    Object.assign(action, { username: '', password: '', hash: '' });
    await checkDestination(page.url, action);
    const { user = '', password = '' } = this.secrets;
    const typed = new Map([
      [form.user, user],
      [form.password, password],
    ]);
    this.hasSent ||= form.password !== undefined;
    const reply = await this.browser.send(form, entriesOf(form, typed, form.button), page, action);
    // These say that the form belongs at another address, which must pass the same checks.
    const isMoved = (reply.status === 307 || reply.status === 308) && reply.next && reply.next.href !== action.href;
    return isMoved && !to ? this.submit(page, form, reply.next) : reply;
  }

  private async sendPassword(page: Page, form: LogInForm): Promise<void> {
    const { browser } = this;
    const before = await browser.cookies.list();
    const reply = await this.submit(page, form);
    if (reply.status >= 500 || reply.status === 429) throw new CensusError(`It answered with status ${reply.status}.`);
    const end = await browser.follow(reply);
    if (wantsCode(end)) throw new CensusError(`The site asks for a one-time code. ${BY_HAND}`);
    const refusal = reply.status >= 400 ? `it answered with status ${reply.status}` : refusalOn(end, form);
    if (refusal) throw new CensusError(`The site did not take the user name and password: ${refusal}.`);

    const after = await browser.cookies.list();
    if (after.length === 0) throw new CensusError(`The site set no cookie, so it let nobody in. ${BY_HAND}`);
    if (offersLogOut(end) || this.tools.spec.settings.expect !== undefined) return;
    // A refusal often renews a cookie too, or leaves its message in a new one.
    const isRenewed = after.some((cookie) => !before.includes(cookie));
    if ((isRenewed && !offersLogIn(end, this.url)) || (await this.showsMoreThanToOthers())) return;
    const remedy = 'If the password is right, name with --expect a text that the start page shows to members.';
    throw new CensusError(`Nothing shows that the site took the user name and password. ${remedy}`);
  }

  private async showsMoreThanToOthers(): Promise<boolean> {
    const start = new URL(this.tools.edge.reveal(this.tools.spec.settings.urls[0] ?? ''));
    const [ours, theirs] = [await this.browser.open(start), await new FormBrowser(this.tools).open(start)];
    const viewOf = ({ url, status, text }: Page): string => `${nameOf(url)} ${status} ${text.replace(/\d+/g, '')}`;
    return ours.status < 400 && viewOf(ours) !== viewOf(theirs);
  }
}

/**
 * Logs in by the form that the settings name, and leaves the cookies in the vault for all workers. Gives why it failed, or
 * `null`. However often it is called for one crawl, the password is sent once: a wrong one must not lock the account.
 */
export async function logIn(tools: WorkerTools, secrets: Secrets, vault: CookieVault): Promise<string | null> {
  const { backend, spec, signal } = tools;
  const known = await vault.read(OUTCOME_KEY);
  if (known !== null) return known || null;
  const outcome = await new LogIn(tools, secrets).attempt(vault);
  if (outcome !== null) {
    await vault.write(OUTCOME_KEY, outcome);
    return outcome || null;
  }
  for (let waitedMs = 0; waitedMs < 2000 * spec.settings.timeout; waitedMs += POLL_MS) {
    await backend.clock.sleep(POLL_MS, signal);
    const theirs = await vault.read(OUTCOME_KEY);
    if (theirs !== null) return theirs || null;
  }
  return 'The log-in was cut off after the password was sent, and it is not tried again. Start the crawl anew.';
}
