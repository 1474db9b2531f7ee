import { readFileSync } from 'node:fs';
import { App } from 'aws-cdk-lib';
import { createStack } from '../../infra/census-stack.ts';
import { scratchFolder } from '../support/command.ts';

const { context: PROJECT_CONTEXT } = JSON.parse(readFileSync(new URL('../../cdk.json', import.meta.url), 'utf8'));

export const EVERY_OPTION = {
  email: 'owner@example.com',
  allowedRanges: '10.0.0.0/8, fd00::/8',
  maxUrls: '5000',
  schedules: { weekly: { urls: ['example.com'], cron: '0 6 * * 1', timeZone: 'Europe/Berlin' } },
};

/** The app that `cdk deploy` runs, with `context` as its options. */
export function appWith(context = {}) {
  const app = new App({ outdir: scratchFolder(), context: { ...PROJECT_CONTEXT, ...context } });
  return { app, stack: createStack(app) };
}
