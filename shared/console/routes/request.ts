import type { HonoRequest } from 'hono';
import type * as z from 'zod';
import { bodyOf } from '../../service/api/request-reading.ts';
import { SettingsError } from '../../settings/settings.ts';
import { isPending } from '../slow-answers.ts';

const [ROWS, MOST_ROWS] = [50, 1000];

/** The part of a list that is asked for. */
export function sliceOf(request: HonoRequest): { offset: number; limit: number } {
  const number = (name: string): number => Math.max(0, Math.floor(Number(request.query(name))) || 0);
  return { offset: number('offset'), limit: Math.min(number('limit') || ROWS, MOST_ROWS) };
}

export async function checkedBody<Body>(request: HonoRequest, schema: z.ZodType<Body>): Promise<Body> {
  const { data, error } = schema.safeParse(await bodyOf(request));
  if (error) throw new SettingsError(String(error.issues[0]?.path[0] ?? 'body'), error.issues[0]?.message ?? '');
  return data;
}

/** 202 tells the caller to ask again. */
export const answerWith = (answer: object): Response =>
  Response.json(answer, { status: isPending(answer) ? 202 : 200 });
