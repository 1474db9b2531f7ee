import * as z from 'zod';
import { VERSION } from '../../model/version.ts';
import { crawlSchema } from '../crawl-record.ts';
import {
  crawlDetailSchema,
  crawlListSchema,
  crawlRequestSchema,
  errorSchema,
  pageListSchema,
  scheduleListSchema,
  scheduleRequestSchema,
  scheduleViewSchema,
  visitSchema,
} from './api-format.ts';

const SCHEMAS = {
  CrawlRequest: crawlRequestSchema,
  Crawl: crawlSchema,
  CrawlDetail: crawlDetailSchema,
  CrawlList: crawlListSchema,
  PageList: pageListSchema,
  Visit: visitSchema,
  ScheduleRequest: scheduleRequestSchema,
  Schedule: scheduleViewSchema,
  ScheduleList: scheduleListSchema,
  Error: errorSchema,
};

type SchemaName = keyof typeof SCHEMAS;

const json = (name: SchemaName): object => ({
  'application/json': { schema: { $ref: `#/components/schemas/${name}` } },
});
const body = (name: SchemaName): object => ({ required: true, content: json(name) });
const reply = (description: string, name?: SchemaName): object => ({ description, content: name && json(name) });
const text = (name: string, place: string, required = place === 'path'): object => ({
  name,
  in: place,
  required,
  schema: { type: 'string' },
});

const ID = text('id', 'path');
const AFTER = text('after', 'query');
const LIMIT = { name: 'limit', in: 'query', schema: { type: 'integer', minimum: 1, maximum: 100, default: 25 } };
const BAD = { 400: reply('Something in the request is wrong; "key" names it.', 'Error') };
const MISSING = { 404: reply('There is none.', 'Error') };
const DEPLOYED = { 409: reply('The stack defines this schedule.', 'Error') };

const PATHS = {
  '/crawls': {
    post: {
      operationId: 'startCrawl',
      parameters: [text('Idempotency-Key', 'header')],
      requestBody: body('CrawlRequest'),
      responses: { 202: reply('It has started.', 'Crawl'), ...BAD, 409: reply('The site is being crawled.', 'Error') },
    },
    get: {
      operationId: 'listCrawls',
      parameters: [LIMIT, AFTER],
      responses: { 200: reply('Crawls, newest first.', 'CrawlList'), ...BAD },
    },
  },
  '/crawls/{id}': {
    get: {
      operationId: 'showCrawl',
      parameters: [ID],
      responses: { 200: reply('Its progress and, when it is over, its report.', 'CrawlDetail'), ...MISSING },
    },
  },
  '/crawls/{id}/pages': {
    get: {
      operationId: 'listStoredPages',
      parameters: [ID, AFTER],
      responses: { 200: reply('Links to the files in pages/.', 'PageList'), ...BAD, ...MISSING },
    },
  },
  '/crawls/{id}/urls': {
    get: {
      operationId: 'showVisit',
      parameters: [ID, text('url', 'query', true)],
      responses: { 200: reply("One URL's visited status.", 'Visit'), ...BAD, ...MISSING },
    },
  },
  '/crawls/{id}/cancel': {
    post: {
      operationId: 'cancelCrawl',
      parameters: [ID],
      responses: { 200: reply('It was over already.', 'Crawl'), 202: reply('It is stopping.', 'Crawl'), ...MISSING },
    },
  },
  '/schedules': {
    get: {
      operationId: 'listSchedules',
      parameters: [LIMIT, AFTER],
      responses: { 200: reply('Schedules.', 'ScheduleList'), ...BAD },
    },
  },
  '/schedules/{name}': {
    parameters: [text('name', 'path')],
    put: {
      operationId: 'putSchedule',
      requestBody: body('ScheduleRequest'),
      responses: { 200: reply('Replaced.', 'Schedule'), 201: reply('Created.', 'Schedule'), ...BAD, ...DEPLOYED },
    },
    get: { operationId: 'showSchedule', responses: { 200: reply('The schedule.', 'Schedule'), ...MISSING } },
    delete: { operationId: 'removeSchedule', responses: { 204: reply('Removed.'), ...MISSING, ...DEPLOYED } },
  },
  '/openapi.json': { get: { operationId: 'describeApi', responses: { 200: reply('This document.') } } },
};

/** OpenAPI 3.1, whose schemas are plain JSON Schema. */
export function describeApi(): object {
  const schemas = Object.entries(SCHEMAS).map(([name, schema]) => {
    const { $schema: _, ...definition } = z.toJSONSchema(schema, { io: 'input' });
    return [name, definition];
  });
  const description = 'AWS Signature Version 4, for the service execute-api.';
  return {
    openapi: '3.1.0',
    info: { title: 'sitecensus', version: VERSION },
    servers: [{ url: '.' }],
    security: [{ sigv4: [] }],
    paths: PATHS,
    components: {
      schemas: Object.fromEntries(schemas),
      securitySchemes: { sigv4: { type: 'apiKey', in: 'header', name: 'Authorization', description } },
    },
  };
}
