import { type OpenAPIHono, type RouteConfig, z } from '@hono/zod-openapi';
import { VERSION } from '../../model/version.ts';
import type { Blocker } from '../crawl-record.ts';
import { siteChangeSchema } from '../sites/change-site.ts';
import { type ApiReply, crawlRequestSchema, REPLIES, scheduleRequestSchema, trialRequestSchema } from './api-format.ts';

// Requests are described in plain JSON Schema, so that the library leaves their checking to request-reading.ts and
// `admit`. Its own checks refuse the content type that `curl -d` sends, and have other messages.
const BODIES = {
  CrawlRequest: crawlRequestSchema,
  ScheduleRequest: scheduleRequestSchema,
  SiteChange: siteChangeSchema,
  TrialRequest: trialRequestSchema,
};

type Parameter = { name: string; in: 'path' | 'query' | 'header'; required?: boolean; schema: object };
type Replies = typeof REPLIES;
type Reply<Schema> = { description: string; content: { 'application/json': { schema: Schema } } };

export function reply<Name extends keyof Replies>(description: string, name: Name): Reply<Replies[Name]> {
  // A schema that was made before the library loaded lacks this method.
  const schema = z.ZodType.prototype.openapi.call(REPLIES[name], name);
  return { description, content: { 'application/json': { schema } } };
}

export function text(name: string, place: Parameter['in'], required = place === 'path'): Parameter {
  return { name, in: place, required, schema: { type: 'string' } };
}

export const AFTER = text('after', 'query');
export const IDEMPOTENCY_KEY = text('Idempotency-Key', 'header');
export const BAD = { 400: reply('Something in the request is wrong; "key" names it.', 'Error') };
export const MISSING = { 404: reply('There is none.', 'Error') };
export const STARTED = {
  202: reply('It has started.', 'Crawl'),
  ...BAD,
  409: reply('The site is being crawled.', 'Error'),
};

export function busyReply({ host, crawlId }: Blocker): ApiReply<'Error'> {
  return { message: `${host} is being crawled already, by crawl ${crawlId}.`, crawlId };
}

/** A route as it is both served and described. Its handler must answer with one of `responses`. */
export function route<const Path extends string, Responses extends RouteConfig['responses']>(
  [operationId, method, path]: [string, RouteConfig['method'], Path],
  responses: Responses,
  parameters: Parameter[] = [],
  body?: keyof typeof BODIES,
): Pick<RouteConfig, 'method' | 'operationId' | 'parameters' | 'requestBody'> & { path: Path; responses: Responses } {
  const inPath = path.match(/(?<={)\w+/g)?.map((name) => text(name, 'path')) ?? [];
  const content = { 'application/json': { schema: { $ref: `#/components/schemas/${body}` } } };
  const requestBody = body && { required: true, content };
  return { method, path, operationId, parameters: [...inPath, ...parameters], requestBody, responses };
}

/** Adds the route that describes all of `api`, in OpenAPI 3.1. */
export function serveDescription(api: OpenAPIHono): void {
  for (const [name, schema] of Object.entries(BODIES)) {
    const { $schema: _, ...definition } = z.toJSONSchema(schema, { io: 'input' });
    api.openAPIRegistry.registerComponent('schemas', name, definition as object);
  }
  const description = 'AWS Signature Version 4, for the service execute-api.';
  const scheme = { type: 'apiKey', in: 'header', name: 'Authorization', description } as const;
  api.openAPIRegistry.registerComponent('securitySchemes', 'sigv4', scheme);
  const info = { title: 'sitecensus', version: VERSION };
  const head = { openapi: '3.1.0', info, servers: [{ url: '.' }], security: [{ sigv4: [] }] };
  const describe = route(['describeApi', 'get', '/openapi.json'], { 200: { description: 'This document.' } });
  api.openapi(describe, (context) => context.json(api.getOpenAPI31Document(head)));
}
