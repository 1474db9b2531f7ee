import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Text } from './text.tsx';

interface Notice {
  text: string;
  tone?: 'good' | 'bad' | 'warn';
  undo?(): Promise<unknown>;
}

const SHOWN_MS = 12_000;

let show: (notice: Notice) => void = () => {};

/** Tells what an action came to. */
export const tell = (notice: Notice): void => show(notice);

/** Whether an action is under way, and a way to start one. A failure is told. */
function useAction(): [isBusy: boolean, act: (action: () => Promise<unknown>) => void] {
  const [isBusy, setBusy] = useState(false);
  function act(action: () => Promise<unknown>): void {
    if (isBusy) return;
    setBusy(true);
    action()
      .catch(({ message }) => tell({ text: message, tone: 'bad' }))
      .finally(() => setBusy(false));
  }
  return [isBusy, act];
}

interface ActionProps {
  children: string;
  /** What it says meanwhile. */
  busy?: string;
  /** For a screen reader, where many rows have the same button. */
  about?: string;
  kind?: 'primary' | 'danger';
  action(): Promise<unknown>;
}

/** It is never disabled, so the keyboard's focus stays on it. */
export function Action({ children, busy = children, about, kind, action }: ActionProps): JSX.Element {
  const [isBusy, act] = useAction();
  return (
    <button
      type="button"
      class={`button ${kind ?? ''}`}
      aria-label={about && `${isBusy ? busy : children}: ${about}`}
      aria-disabled={isBusy}
      onClick={() => act(action)}
    >
      {isBusy ? busy : children}
    </button>
  );
}

export function Notices(): JSX.Element {
  const [notice, setNotice] = useState<Notice>();
  show = setNotice;
  useEffect(() => {
    // A button that has left with its row would take the keyboard back to the top of the page.
    const refocus = setTimeout(
      () =>
        notice &&
        document.activeElement === document.body &&
        document.querySelector('main')?.focus({ preventScroll: true }),
      500,
    );
    const end = notice?.tone === 'bad' ? undefined : setTimeout(() => setNotice(undefined), SHOWN_MS);
    return () => [refocus, end].forEach(clearTimeout);
  }, [notice]);
  return (
    <div class="notices" role="status">
      {notice && (
        <div class={`toast ${notice.tone ?? 'plain'}`}>
          <Text of={notice.text} />
          {notice.undo && <Action action={notice.undo}>Undo</Action>}
          <button type="button" class="close" aria-label="Dismiss" onClick={() => setNotice(undefined)}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
