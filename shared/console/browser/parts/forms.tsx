import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext, useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Failure } from '../api.ts';
import { Trouble } from './states.tsx';
import { Text } from './text.tsx';

export type Values = Record<string, string>;

const FailureContext = createContext<Failure | undefined>(undefined);

interface FormProps {
  children?: ComponentChildren;
  submit: string;
  kind?: 'primary' | 'danger';
  class?: string;
  /** More buttons. */
  beside?: ComponentChildren;
  onSubmit(values: Values): Promise<unknown>;
}

/** The console checks what is typed. What it refuses shows beside the field that it names, or else above the buttons. */
export function Form({ children, submit, kind = 'primary', beside, onSubmit, ...rest }: FormProps): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  const field = form.current?.elements.namedItem(failure?.key ?? '');
  useEffect(() => {
    if (!(field instanceof HTMLElement)) return;
    field.closest('details')?.setAttribute('open', '');
    field.focus();
  }, [field, failure]);

  function send(event: Event): void {
    event.preventDefault();
    if (isBusy || !form.current) return;
    setBusy(true);
    onSubmit(Object.fromEntries(new FormData(form.current)) as Values)
      .then(() => setFailure(undefined), setFailure)
      .finally(() => setBusy(false));
  }
  return (
    <form ref={form} class={rest.class} noValidate onSubmit={send}>
      <FailureContext.Provider value={failure}>{children}</FailureContext.Provider>
      {failure && !field && (
        <Trouble>
          <Text of={failure.message} />
        </Trouble>
      )}
      <div class="actions">
        <button type="submit" class={`button ${kind}`} aria-disabled={isBusy}>
          {submit}
        </button>
        {beside}
      </div>
    </form>
  );
}

interface ControlProps {
  id: string;
  name: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

/** The checks speak to those who write settings files. */
const PLAINER: [RegExp, string][] = [
  [/^Too big: expected number to be <=(.*)/, 'it can be at most $1'],
  [/^Too small: expected number to be >=(.*)/, 'it must be at least $1'],
  [/^Too small: expected number to be >(.*)/, 'it must be more than $1'],
  [/^Too big: expected \w+ to have <=(\d+) items/, 'it can have at most $1 lines'],
  [/^Too big: expected \w+ to have <=(.*)/, 'it can have at most $1'],
  [/^expected int,.*/, 'it must be a whole number'],
  [/^expected \w+, received undefined/, 'it must not be empty'],
  [/^needs SITECENSUS_USER.*/, 'give a user name and a password too'],
];

function asSentence({ message, key }: Failure): string {
  const problem = message.startsWith(`${key}: `) ? message.slice(`${key}: `.length) : message;
  return PLAINER.reduce((text, [said, meant]) => text.replace(said, meant), problem)
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/(?<![.?])$/, '.');
}

interface FieldProps {
  name: string;
  label: string;
  help?: ComponentChildren;
  class?: string;
  children(props: ControlProps): ComponentChildren;
}

export function Field({ name, label, help, children, ...rest }: FieldProps): JSX.Element {
  const [id, failure] = [useId(), useContext(FailureContext)];
  const isWrong = failure?.key === name;
  return (
    <div class={`field ${rest.class ?? ''}`}>
      <label for={id}>{label}</label>
      {children({ id, name, 'aria-describedby': `${id}-note`, 'aria-invalid': isWrong })}
      <div id={`${id}-note`} class="note">
        {isWrong && (
          <p class="wrong" role="alert">
            <Text of={asSentence(failure)} />
          </p>
        )}
        {help && <small>{help}</small>}
      </div>
    </div>
  );
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}): JSX.Element {
  const [dialog, id] = [useRef<HTMLDialogElement>(null), useId()];
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus());
  }, []);
  return (
    <dialog ref={dialog} class="card" aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
    </dialog>
  );
}

interface AskProps extends Omit<FormProps, 'beside'> {
  /** Of the button that opens it. */
  label: string;
  about?: string;
  opener?: 'primary' | 'danger';
  title: string;
}

/** A button that opens a form, which closes once it has been sent. */
export function Ask({ label, about, opener, title, onSubmit, ...form }: AskProps): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  const cancel = (
    <button type="button" class="button" onClick={close}>
      Cancel
    </button>
  );
  return (
    <>
      <button
        type="button"
        class={`button ${opener ?? ''}`}
        aria-haspopup="dialog"
        aria-label={about && `${label}: ${about}`}
        onClick={() => setOpen(true)}
      >
        {label}
      </button>
      {isOpen && (
        <Dialog title={title} onClose={close}>
          <Form {...form} beside={cancel} onSubmit={(values) => onSubmit(values).then(close)} />
        </Dialog>
      )}
    </>
  );
}

export const linesOf = (text = ''): string[] => text.split('\n').flatMap((line) => line.trim() || []);
