import { Parser } from 'htmlparser2';

/** An `input`, `button`, `select` or `textarea`, as the page was served. */
export interface Control {
  /** An input's or a button's type, or else the tag's name. */
  type: string;
  name: string;
  value: string;
  /** A button's. */
  text: string;
  attributes: Record<string, string>;
}

export interface Form {
  attributes: Record<string, string>;
  controls: Control[];
}

export interface PageWithForms {
  forms: Form[];
  /** The `href` of its `base` element. */
  base?: string;
}

function controlOf(tag: string, attributes: Record<string, string>): Control {
  const usual = { input: 'text', button: 'submit' }[tag];
  const type = usual ? attributes.type?.toLowerCase() || usual : tag;
  const { name = '', value = type === 'checkbox' || type === 'radio' ? 'on' : '' } = attributes;
  return { type, name, value, text: tag === 'input' ? value : '', attributes };
}

/** A page's forms, each with the controls that are not disabled. */
export function readForms(html: string): PageWithForms {
  const page: PageWithForms = { forms: [] };
  const owned: [owner: Form | string | undefined, Control][] = [];
  let form: Form | undefined;
  let open: Control | undefined;
  /** The option whose text is its list's value. */
  let isInChosenOption = false;
  let options = 0;
  let templates = 0;
  new Parser({
    onopentag(tag, attributes): void {
      if (tag === 'template') templates++;
      if (templates > 0) return;
      if (tag === 'base') page.base ??= attributes.href;
      if (tag === 'form') {
        form = { attributes, controls: [] };
        page.forms.push(form);
      } else if (tag === 'option' && open) {
        const isChosen = options++ === 0 || 'selected' in attributes;
        if (isChosen) open.value = attributes.value ?? '';
        isInChosenOption = isChosen && attributes.value === undefined;
      } else if (/^(input|button|select|textarea)$/.test(tag) && !('disabled' in attributes)) {
        [open, options] = [controlOf(tag, attributes), 0];
        owned.push([attributes.form ?? form, open]);
      }
    },
    ontext(text): void {
      if (!open) return;
      if (open.type === 'textarea') open.value += text;
      else if (isInChosenOption) open.value = (open.value + text).trim();
      else open.text += text;
    },
    onclosetag(tag, isImplied): void {
      if (tag === 'template') templates--;
      // As in a browser, a form that a table's cell cuts short still owns the controls that follow.
      if (tag === 'form' && !isImplied) form = undefined;
      if (tag === 'option') isInChosenOption = false;
      if (/^(input|button|select|textarea)$/.test(tag)) open = undefined;
    },
  }).end(html);
  for (const [owner, control] of owned) {
    const named = typeof owner === 'string' ? page.forms.find(({ attributes }) => attributes.id === owner) : owner;
    named?.controls.push(control);
  }
  return page;
}

export const isSubmitButton = ({ type }: Control): boolean => type === 'submit' || type === 'image';

/** What a browser sends when `button` is pressed (HTML, "constructing the entry list"). */
export function entriesOf(
  { controls }: Form,
  typed: Map<Control | undefined, string>,
  button?: Control,
): [string, string][] {
  return controls.flatMap((control): [string, string][] => {
    const { type, name, value, attributes } = control;
    if (/^(submit|image|button|reset|file)$/.test(type) && control !== button) return [];
    if (type === 'image') return ['x', 'y'].map((axis) => [name ? `${name}.${axis}` : axis, '0']);
    const isLeftOut = name === '' || (/^(checkbox|radio)$/.test(type) && !('checked' in attributes));
    return isLeftOut ? [] : [[name, typed.get(control) ?? value]];
  });
}
