import type { Batch } from '../../shared/model/batch.ts';
import type { Backend, BatchQueue } from '../../shared/model/ports.ts';
import { isUrl } from '../../shared/model/url-number.ts';
import { type Part, type Result, unanswered } from '../../shared/model/visit.ts';
import { partKey } from '../../shared/storage/scratch.ts';
import { toScratchBytes } from '../../shared/storage/scratch-version.ts';
import { pathOf } from '../sites/generated-pages.ts';
import { randomNumbers } from '../sites/prose.ts';

export const ORIGIN = 'https://www.a-large-site.example';
const CHILDREN = 4;
const MISSING_EVERY = 1000;

export interface Shape {
  urls: number;
  links: number;
}

function resultOf({ taskId, url }: Batch['tasks'][number], shape: Shape): Result {
  const id = Number(/(\d+)\.html$/.exec(url)?.[1] ?? 0);
  const missing = { ...unanswered(url, 'host-not-found'), reason: 'http-error' as const, status: 404 };
  if (!isUrl(taskId) || (id % MISSING_EVERY === 0 && id * CHILDREN >= shape.urls)) return { taskId, visits: [missing] };

  const random = randomNumbers(id);
  const targets = Array.from({ length: shape.links }, (_, index) => {
    const child = id * CHILDREN + index + 1;
    return index < CHILDREN && child < shape.urls ? child : Math.floor(random() * shape.urls);
  });
  const links = {
    urls: targets.map((target) => ORIGIN + pathOf(target)).join('\n'),
    texts: targets.map((target) => `Article ${target}`).join('\n'),
    fragments: targets.map((_, index) => (index === 0 ? 'part-1' : '')).join('\n'),
    lines: targets.map((_, index) => index + 1),
  };
  const digest = id.toString(16).padStart(64, '0');
  const hashes = {
    digest,
    contentHash: digest,
    shapeHash: id,
    linkHash: id + 1,
    fingerprint: [id, id] as [number, number],
  };
  const page = {
    title: `Article ${id}`,
    words: [id % 7],
    anchors: 'part-1\npart-2',
    ...hashes,
    isOnTopic: false,
    look: 2 * id + 1,
  };
  return {
    taskId,
    visits: [{ ...missing, outcome: 'ok', reason: null, status: 200, kind: 'html', bytes: 50_000, links, page }],
  };
}

/** Stands in for the workers and the site: each batch that is sent has its results at once. */
export function answeringQueue(scratch: Pick<Backend, 'store' | 'workPrefix'>, shape: Shape): BatchQueue {
  return {
    async send(batches) {
      for (const { id, tasks } of batches) {
        const part: Part = { results: tasks.map((task) => resultOf(task, shape)), handedBack: false };
        // Not `createScratchValue`, which would hand Plan the results without their being read.
        await scratch.store.create(partKey(scratch, id, 0), toScratchBytes(part));
      }
    },
  };
}
