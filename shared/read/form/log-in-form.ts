import { type Control, type Form, isSubmitButton } from './forms.ts';

const LOG_IN =
  /log.?[io]n|sign.?[io]n|anmeld|einlog|conne[cx]|iniciar|entrar|acce[ds]|inlog|zaloguj|войти|ログイン|登[录入]|로그인/i;
const SIGN_UP = /regist|sign.?up|\bjoin|create|erstell|s.inscri|inscription|crear|注册|新規登録/i;
const USER = /user|login|e.?mail|account|name|^(log|u|id|uid)$/i;
const ONE_TIME_CODE = /one-time-code|otp|[2m]fa|two.?factor|(auth|verification|security).?code/i;

/** A form to log in by. One that has no `password` asks for it on the next page, and one that has no `user` guards a whole site. */
export interface LogInForm extends Form {
  user?: Control;
  password?: Control;
  button?: Control;
}

/** A field that no visitor sees is a trap for robots, or a decoy for the browser's own filling. */
function isShown({ name, attributes }: Control): boolean {
  const isHidden = 'hidden' in attributes || /display:\s*none|visibility:\s*hidden/i.test(attributes.style ?? '');
  return name !== '' && !isHidden && attributes.tabindex !== '-1' && attributes['aria-hidden'] !== 'true';
}

const isTextField = (control: Control): boolean => /^(text|email|tel|number)$/.test(control.type) && isShown(control);
const isMarkedAsUser = ({ attributes }: Control): boolean => /username/i.test(attributes.autocomplete ?? '');

function logInFormOf(form: Form): LogInForm | null {
  const { controls } = form;
  const [password, repeated] = controls.filter((control) => control.type === 'password' && isShown(control));
  const fields = controls.slice(0, password && controls.indexOf(password)).filter(isTextField);
  const marked = controls.filter(isTextField).find(isMarkedAsUser);
  if (repeated || !(password ?? marked)) return null;
  const user = marked ?? fields.findLast(({ name, type }) => USER.test(name) || type === 'email') ?? fields.at(-1);
  const buttons = controls.filter(isSubmitButton);
  const button = buttons.find(({ text }) => LOG_IN.test(text) && !/\b(with|mit|avec|con)\b/i.test(text)) ?? buttons[0];
  return { ...form, user, password, button };
}

/** Below 0 for a form that would make an account. Many log-in forms say `new-password` too, to keep a browser from filling them. */
function likelihood({ attributes, password, button }: LogInForm): number {
  const { action = '', id = '', name = '' } = attributes;
  const said = (text = ''): number => (SIGN_UP.test(text) ? -1 : 0) + (LOG_IN.test(text) ? 1 : 0);
  const purpose = /(current|new)-password/.exec(password?.attributes.autocomplete ?? '')?.[1];
  const byPurpose = purpose === 'current' ? 2 : purpose === 'new' ? -1 : 0;
  return 4 * said(button?.text) + 2 * said(`${action.replace(/\?.*/s, '')} ${id} ${name}`) + byPurpose;
}

export function findLogInForm(forms: Form[]): LogInForm | undefined {
  const candidates = forms.flatMap((form) => logInFormOf(form) ?? []).filter((form) => likelihood(form) >= 0);
  return candidates.sort((a, b) => Number(!a.password) - Number(!b.password) || likelihood(b) - likelihood(a))[0];
}

export function asksForCode(forms: Form[]): boolean {
  const isCode = ({ name, attributes }: Control): boolean => ONE_TIME_CODE.test(`${name} ${attributes.autocomplete}`);
  return forms.some(({ controls }) => controls.filter(isTextField).some(isCode));
}
