// The Chrome DevTools Protocol, over the pipes of `--remote-debugging-pipe`: JSON messages, each ended by a zero byte.
import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';

type Commands = ProtocolMapping.Commands;

/** An answer has an `id`, and an event has a `method`. */
interface Message {
  sessionId?: string;
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: { sessionId?: string };
}

/** The commands and events of the browser itself, or of one of its targets, such as a page or a worker. */
export class Session extends EventEmitter<ProtocolMapping.Events & { ended: [] }> {
  hasEnded = false;
  /** The one that attached it. */
  parent: Session | undefined;
  private readonly calls = new Map<number, (answer: Message) => void>();
  private lastId = 0;

  constructor(private readonly post: (command: object) => void) {
    super();
  }

  /** Rejects if the browser refuses it, or the session ends first. */
  send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    return new Promise((resolve, reject) => {
      if (this.hasEnded) return reject(new Error(`${method}: the target has closed`));
      const id = ++this.lastId;
      this.calls.set(id, ({ result, error }) =>
        error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result as Commands[Method]['returnType']),
      );
      this.post({ id, method, params });
    });
  }

  receive(message: Message): void {
    const { id, method = '', params } = message;
    if (id === undefined) return void (this as EventEmitter).emit(method, params);
    this.calls.get(id)?.(message);
    this.calls.delete(id);
  }

  end(): void {
    this.hasEnded = true;
    for (const id of this.calls.keys()) this.receive({ id, error: { message: 'the target has closed' } });
    this.emit('ended');
  }
}

/** All the sessions with one browser. */
export class Connection {
  private readonly sessions = new Map<string | undefined, Session>();
  readonly browser = this.session(undefined);

  constructor(
    private readonly toBrowser: Writable,
    fromBrowser: Readable,
  ) {
    let unfinished = '';
    fromBrowser.setEncoding('utf8').on('data', (chunk: string) => {
      const texts = chunk.split('\0');
      texts[0] = unfinished + texts[0];
      unfinished = texts.pop() ?? '';
      try {
        for (const text of texts) this.receive(JSON.parse(text));
      } catch {
        // What writes anything else is no browser.
        fromBrowser.destroy();
      }
    });
    // A pipe that breaks also closes.
    for (const pipe of [toBrowser, fromBrowser]) pipe.on('error', () => {});
    fromBrowser.on('close', () => {
      for (const session of this.sessions.values()) this.end(session);
    });
  }

  /** The session of a target that was attached with `flatten`. */
  session(sessionId: string | undefined): Session {
    const post = (command: object): void => void this.toBrowser.write(`${JSON.stringify({ ...command, sessionId })}\0`);
    const session = this.sessions.get(sessionId) ?? new Session(post);
    this.sessions.set(sessionId, session);
    return session;
  }

  private receive(message: Message): void {
    const { method, sessionId, params } = message;
    if (method === 'Target.attachedToTarget') this.session(params?.sessionId).parent = this.sessions.get(sessionId);
    if (method === 'Target.detachedFromTarget') this.end(this.sessions.get(params?.sessionId));
    this.sessions.get(sessionId)?.receive(message);
  }

  /** The browser may not say that a page's workers went with it. */
  private end(ending: Session | undefined): void {
    for (const [sessionId, session] of this.sessions) {
      if (session === ending) this.sessions.delete(sessionId);
      else if (ending && session.parent === ending) this.end(session);
    }
    ending?.end();
  }
}
