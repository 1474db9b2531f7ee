import type { Reason } from '../model/reason.ts';

/** What a page asks for. */
export interface PageRequest {
  url: string;
  headers: Record<string, string>;
  /** A script or a style sheet, and not data. */
  isCode: boolean;
  /** With a body it is a POST. */
  body?: string;
}

/** An answer as the browser gets it: unpacked, and without cookies. */
export interface Resource {
  status: number;
  headers: Record<string, string>;
  body: Buffer;
}

/** The browser's only way out. */
export interface ResourceSource {
  /** `null` if the request is refused, or gets no answer. It never rejects. */
  load(request: PageRequest): Promise<Resource | null>;
  /** Some request waits for its turn at a host, which is not the page's fault. */
  readonly isQueued: boolean;
}

export interface RenderJob {
  /** With its route, if it is one. */
  url: string;
  page: Resource;
  userAgent: string;
  timeoutMs: number;
}

/** A page's document once it has settled. */
export interface Snapshot {
  html: string;
  /** The address bar's, which a router may have changed. */
  location: string;
  /** A script threw, or the page tried a form or endless reloads, which get nowhere. */
  hadTrouble: boolean;
  /** It tried a WebSocket or an event stream, which get nowhere either. */
  triedStream: boolean;
  /** The time limit came first. */
  isUnsettled: boolean;
}

interface RenderFault {
  fault: Extract<Reason, 'needs-browser' | 'render-failed' | 'too-large'>;
  error?: unknown;
}

export type Rendering = Snapshot | RenderFault;

/** Runs pages' scripts. A page that fails is a value; once `signal` aborts, the value means nothing. */
export interface Renderer {
  render(job: RenderJob, source: ResourceSource, signal: AbortSignal): Promise<Rendering>;
}
