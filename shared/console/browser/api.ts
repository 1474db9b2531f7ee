import { useEffect, useState } from 'preact/hooks';
import type { Pending } from '../slow-answers.ts';

const isOwners = (token: string): boolean => token.includes('~');

/** The token leaves the address at once, so that an address can be sent on. Other tabs get it, unless they have the console's own. */
export function takeToken(): boolean {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!given) return false;
  sessionStorage.token = given;
  if (!isOwners(given) || isOwners(localStorage.token ?? '~')) localStorage.token = given;
  history.replaceState(null, '', location.pathname + location.search);
  return true;
}

export class Failure extends Error {
  constructor(
    message: string,
    /** 0 if there was no answer. */
    readonly status = 0,
    /** The field that is wrong. */
    readonly key?: string,
  ) {
    super(message);
  }
}

interface Options {
  body?: object;
  signal?: AbortSignal;
  onPending?(progress: Pending['pending']): void;
}

const happenings = new EventTarget();

export function useHappening(name: 'change' | 'lock-out', listener: () => void): void {
  useEffect(() => {
    happenings.addEventListener(name, listener);
    return () => happenings.removeEventListener(name, listener);
  }, [name, listener]);
}

/** Calls a route under `/api`, and asks again for as long as its answer is being worked out. */
export async function request<Reply>(method: string, path: string, options: Options = {}): Promise<Reply> {
  const { body, signal, onPending } = options;
  const headers = { authorization: `Bearer ${sessionStorage.token ?? localStorage.token}` };
  const reply = await fetch(`/api${path}`, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw new Failure('The console does not answer. Is it still running?');
  });
  const value = await reply.json().catch(() => ({}));
  if (reply.status === 401) happenings.dispatchEvent(new Event('lock-out'));
  if (!reply.ok) throw new Failure(value.message ?? `The console answered ${reply.status}.`, reply.status, value.key);
  if (method !== 'GET') happenings.dispatchEvent(new Event('change'));
  if (!value.pending) return value;
  onPending?.(value.pending);
  return request(method, path, options);
}

export interface Answer<Reply> {
  /** While a new answer comes, the one before. */
  data?: Reply;
  failure?: Failure;
  pending?: Pending['pending'];
}

/** The answer of a route. It is asked for again after each change, when `version` changes, and `every` so many milliseconds. */
export function useAnswer<Reply>(
  path: string | null,
  { every, version }: { every?(data?: Reply): number; version?: unknown } = {},
): Answer<Reply> {
  const [answer, setAnswer] = useState<Answer<Reply> & { path?: string }>({});
  const [round, setRound] = useState(0);
  useHappening('change', () => setRound(round + 1));
  useEffect(() => {
    if (path === null) return setAnswer({});
    const leaving = new AbortController();
    const { signal } = leaving;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function ask(wanted: string): Promise<void> {
      const onPending = (pending: Pending['pending']): void =>
        setAnswer((last) => ({ ...(last.path === wanted && last), pending }));
      let data: Reply | undefined;
      try {
        data = await request<Reply>('GET', wanted, { signal, onPending });
        if (!signal.aborted) setAnswer({ data, path: wanted });
      } catch (error) {
        const failure = error as Failure;
        if (!signal.aborted)
          setAnswer((last) => ({
            ...(last.path === wanted && failure.status !== 404 && last),
            pending: undefined,
            failure,
          }));
      }
      if (every && !signal.aborted)
        timer = setTimeout(() => whenSeen(() => signal.aborted || ask(wanted)), every(data));
    }
    void ask(path);
    return () => {
      leaving.abort();
      clearTimeout(timer);
    };
  }, [path, round, version]);
  return answer;
}

/** A tab that nobody looks at asks for nothing. */
function whenSeen(action: () => unknown): void {
  if (document.hidden) document.addEventListener('visibilitychange', action, { once: true });
  else action();
}
