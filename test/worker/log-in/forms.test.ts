import { expect, test } from 'vitest';
import { entriesOf, readForms } from '../../../shared/read/form/forms.ts';
import { findLogInForm } from '../../../shared/read/form/log-in-form.ts';

function sentBy(html) {
  const form = findLogInForm(readForms(html).forms);
  const typed = new Map().set(form?.user, 'USER').set(form?.password, 'PASS');
  return form && String(new URLSearchParams(entriesOf(form, typed, form.button)));
}

const PASSWORD = '<input type=PASSWORD name=p>';
const PLAIN = `<input name=u>${PASSWORD}`;
const SIGN_UP =
  '<form action=/register><input name=email><input type=password name=new><button>Sign up</button></form>';

test.each([
  [`<form><input name=q></form><form>${PLAIN}</form>`, 'u=USER&p=PASS'],
  [`${SIGN_UP}<form>${PLAIN}</form>`, 'u=USER&p=PASS'],
  [SIGN_UP, undefined],
  [`<form>${PLAIN}<input type=password name=again></form>`, undefined],
  ['<form><input type=email name=newsletter></form>', undefined],
  [`<template><form>${PLAIN}</form></template>`, undefined],
  [`<form>${PASSWORD}</form>`, 'p=PASS'],
  [`<form><input name=email><input name=company value=acme>${PASSWORD}</form>`, 'email=USER&company=acme&p=PASS'],
  [`<form><input name=u><input name=username style="display: none">${PASSWORD}`, 'u=USER&username=&p=PASS'],
  [`<form><input name=u><input type=password name=p autocomplete=new-password><button>Log in`, 'u=USER&p=PASS'],
  [`<table><tr><td><form><input name=u></td><td>${PASSWORD}</form></table>`, 'u=USER&p=PASS'],
  ['<form id=f></form><input name=u form=f><input type=password name=p form=f><input name=x>', 'u=USER&p=PASS'],
  [
    `<form>${PLAIN}<input type=checkbox name=a><input type=checkbox name=b checked><input name=c disabled>`,
    'u=USER&p=PASS&b=on',
  ],
  [
    `<form>${PLAIN}<select name=a><option>x<option selected> y </select><select name=b><option value=1>z<option>2</select>`,
    'u=USER&p=PASS&a=y&b=1',
  ],
  [
    `<form>${PLAIN}<button name=do value=join>Register</button><button name=do value=in>Sign in</button>`,
    'u=USER&p=PASS&do=in',
  ],
  [
    `<form>${PLAIN}<button type=button name=show>Show</button><input type=image name=go>`,
    'u=USER&p=PASS&go.x=0&go.y=0',
  ],
])('%s sends %s', (html, sent) => {
  expect(sentBy(html)).toBe(sent);
});
