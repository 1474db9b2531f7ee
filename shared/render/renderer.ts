import * as z from 'zod';

// These two are schemas, since on a stack they come back from another function.

/** What a page asks for. */
export const pageRequestSchema = z.object({
  url: z.string(),
  headers: z.record(z.string(), z.string()),
  /** A script or a style sheet, and not data. */
  isCode: z.boolean(),
  /** With a body it is a POST. */
  body: z.string().optional(),
});
export type PageRequest = z.infer<typeof pageRequestSchema>;

/** A page's document once it has settled. */
export const snapshotSchema = z.object({
  html: z.string(),
  /** The address bar's, which a router may have changed. */
  location: z.string(),
  /** A script threw, or the page tried a form or endless reloads, which get nowhere. */
  hadTrouble: z.boolean(),
  /** It tried a WebSocket or an event stream, which get nowhere either. */
  triedStream: z.boolean(),
  /** The time limit came first. */
  isUnsettled: z.boolean(),
  /** The pictures, fonts, media and frames that it asked for, and was not given. */
  passedOver: z.array(z.string()).optional(),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

export const RENDER_FAULTS = ['needs-browser', 'render-failed', 'too-large'] as const;
export type Rendering = Snapshot | { fault: (typeof RENDER_FAULTS)[number]; error?: unknown };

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

/** Runs pages' scripts. A page that fails is a value; once `signal` aborts, the value means nothing. */
export interface Renderer {
  render(job: RenderJob, source: ResourceSource, signal: AbortSignal): Promise<Rendering>;
}
