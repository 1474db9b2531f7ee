// A function can't call its caller back, so a page is rendered in rounds. Each round loads it anew with the answers so
// far, and ends with its document or with the requests that it still wants answered.
import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';
import { BODY_BYTES } from '../model/answer.ts';
import type { PageRequest, Renderer, Rendering, RenderJob, Resource, ResourceSource } from './renderer.ts';
import { pageRequestSchema, RENDER_FAULTS, snapshotSchema } from './renderer.ts';
import { requestKey } from './request-key.ts';

/** Lambda takes and gives 6 MB. */
const MOST_CHARACTERS = 6_000_000;
const MOST_ROUNDS = 20;
/** With a last round, this fits in a worker's invocation. */
const LONGEST_MS = 300_000;
/** A page has this long to settle, and as long again to give its document. Both must fit in the function's time. */
const LONGEST_TIMEOUT_MS = 90_000;
/** A round goes on this long after a request that has no answer, to gather those that come with it. */
const GATHERING_MS = 200;

interface Round {
  job: RenderJob;
  /** When the first round began, in epoch milliseconds. */
  since: number;
  answers: { request: PageRequest; resource: Resource | null }[];
  /** What has no answer by now fails. */
  isLast: boolean;
}

/** A page may have taken the function over, so its reply is checked like anything from a site. */
const replySchema = z.union([
  snapshotSchema,
  z.object({ fault: z.enum(RENDER_FAULTS), error: z.string().optional() }),
  z.object({ wanted: z.array(pageRequestSchema) }),
]);
type Reply = z.infer<typeof replySchema>;

/** `null` if it is too large. As Latin-1, the text in a body packs as well as it would by itself. */
function pack(message: Round | Reply): string | null {
  const json = JSON.stringify(message, function (this: Record<string, unknown>, key, value) {
    const original = this[key];
    return original instanceof Buffer ? { latin1: original.toString('latin1') } : value;
  });
  const packed = gzipSync(json).toString('base64');
  return packed.length > MOST_CHARACTERS ? null : packed;
}

function unpack(packed: string): unknown {
  const json = gunzipSync(Buffer.from(packed, 'base64'), { maxOutputLength: 4 * BODY_BYTES }).toString();
  return JSON.parse(json, (key, value) =>
    key === 'body' && typeof value?.latin1 === 'string' ? Buffer.from(value.latin1, 'latin1') : value,
  );
}

/** The function's half: plays one round. */
export async function playRound(packed: string, renderer: Renderer): Promise<string> {
  const { job, since, answers, isLast } = unpack(packed) as Round;
  const known = new Map(answers.map(({ request, resource }) => [requestKey(request, since), resource]));
  const wanted: PageRequest[] = [];
  const ending = new AbortController();
  let gathering: NodeJS.Timeout | undefined;
  const load = async (request: PageRequest): Promise<Resource | null> => {
    const resource = known.get(requestKey(request, since));
    if (resource !== undefined) return resource;
    wanted.push(request);
    if (isLast) return null;
    gathering ??= setTimeout(() => ending.abort(), GATHERING_MS);
    return new Promise(() => {});
  };
  const rendering = await renderer.render(job, { load, isQueued: false }, ending.signal);
  clearTimeout(gathering);

  let reply: Reply;
  if (wanted.length > 0 && !isLast) reply = { wanted };
  else if ('fault' in rendering) reply = { fault: rendering.fault, error: rendering.error?.toString() };
  else reply = { ...rendering, isUnsettled: rendering.isUnsettled || wanted.length > 0 };
  return pack(reply) ?? (pack({ fault: 'too-large' }) as string);
}

/** The caller's half: makes the page's requests between rounds. `play` has `playRound` run elsewhere. */
export class ReplayRenderer implements Renderer {
  /** What the last page began by loading. The next page of the same app is spared that round. */
  private opening: { page: Buffer; folder: string; code: PageRequest[] } | null = null;

  constructor(private readonly play: (round: string, signal: AbortSignal) => Promise<string>) {}

  async render(job: RenderJob, source: ResourceSource, signal: AbortSignal): Promise<Rendering> {
    const timeoutMs = Math.min(job.timeoutMs, LONGEST_TIMEOUT_MS);
    const round: Round = { job: { ...job, timeoutMs }, since: Date.now(), answers: [], isLast: false };
    const folder = new URL('.', job.url).href;
    const { opening } = this;
    let wanted = opening?.folder === folder && opening.page.equals(job.page.body) ? opening.code : [];
    try {
      for (let rounds = 1; ; rounds++) {
        const answers = wanted.map(async (request) => ({ request, resource: await source.load(request) }));
        round.answers.push(...(await Promise.all(answers)));
        round.isLast = rounds === MOST_ROUNDS || Date.now() - round.since > LONGEST_MS;
        const packed = pack(round);
        if (packed === null) return { fault: 'too-large' };
        const reply = replySchema.parse(unpack(await this.play(packed, signal)));
        if (!('wanted' in reply)) return reply;
        if (round.isLast) return { fault: 'render-failed' };
        wanted = reply.wanted;
        if (round.answers.length === 0)
          this.opening = { page: job.page.body, folder, code: wanted.filter(({ isCode }) => isCode) };
      }
    } catch (error) {
      return { fault: 'render-failed', error };
    }
  }
}
