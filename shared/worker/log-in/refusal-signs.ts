import { asksForCode, findLogInForm, type LogInForm } from '../../read/form/log-in-form.ts';
import { isLogInUrl } from '../../url/log-in-url.ts';
import { namesLogOut } from '../../url/unsafe-action.ts';
import type { Page } from './form-browser.ts';

const WRONG = /incorrect|invalid|wrong|fail|denied|locked|falsch|ungültig|fehlgeschlagen|erron|错误/i;
const CREDENTIALS = /passw|credential|user|log.?in|sign.?in|anmeld|mot de passe|contraseña|密码/i;
const SHORT_TEXT = 600;

export function offersLogOut({ links, forms }: Page): boolean {
  const names = [
    ...links.flatMap(({ isLoaded, url, text }) => (isLoaded ? [] : [url, text])),
    ...forms.flatMap(({ attributes, controls }) => [attributes.action ?? '', ...controls.map(({ text }) => text)]),
  ];
  return names.some(namesLogOut);
}

export const offersLogIn = ({ links }: Page, form: URL): boolean =>
  links.some(({ url }) => url === form.href || isLogInUrl(url));

export const wantsCode = ({ forms, text }: Page): boolean =>
  text.length < 5 * SHORT_TEXT && asksForCode(forms) && !findLogInForm(forms)?.password;

/** What shows, on the page where a sent form has led, that the site let nobody in. */
export function refusalOn(page: Page, sent: LogInForm): string | null {
  const again = findLogInForm(page.forms);
  // A page for members may have another form that asks for the password.
  const isSameForm = again?.password?.name === sent.password?.name && again?.user?.name === sent.user?.name;
  if (isSameForm || (again && !offersLogOut(page))) return 'it showed its form again';
  if (offersLogOut(page)) return null;
  if (page.status === 401) return 'it answered with status 401';
  const saysWrong = (line: string): boolean => WRONG.test(line) && CREDENTIALS.test(line);
  return page.text.length < SHORT_TEXT && page.text.split(/[.!\n]/).some(saysWrong) ? 'its answer says so' : null;
}
