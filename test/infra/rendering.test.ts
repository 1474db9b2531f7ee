import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Template } from 'aws-cdk-lib/assertions';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterEach, expect, test, vi } from 'vitest';
import { scratchFolder } from '../support/command.ts';
import { grantsOf } from './role-grants.ts';
import { appWith, withBrowserPackage } from './synthesis.ts';

afterEach(() => void vi.unstubAllEnvs());

test('the render function can only log, knows nothing of the stack, and is called by those that fetch', () => {
  withBrowserPackage();
  const { app, stack } = appWith({ render: 'true' });
  const template = Template.fromStack(stack).toJSON();
  expect(grantsOf(template, 'Render')).toEqual({ 'logs:CreateLogStream': ['Logs'], 'logs:PutLogEvents': ['Logs'] });
  const jobs = ['Api', 'Trigger', 'Plan', 'Worker', 'Report', 'Sweeper'];
  expect(jobs.filter((job) => grantsOf(template, job)['lambda:InvokeFunction'])).toEqual(['Plan', 'Worker']);
  expect(new AwsSolutionsChecks(app).validateScope(app).violations).toEqual([]);

  const [, { Properties }] = Object.entries(template.Resources).find(([id]) => id.startsWith('CensusRenderFunction'));
  expect([Properties.Environment, Properties.Architectures]).toEqual([undefined, ['x86_64']]);
  const asset = join(app.outdir, `asset.${Properties.Code.S3Key.replace('.zip', '')}`);
  for (const path of ['index.mjs', 'node_modules/@sparticuz/chromium', 'node_modules/its-dependency'])
    expect(existsSync(join(asset, path)), path).toBe(true);
});

test('without the option there is no trace of it, and a schedule that needs it is refused', () => {
  expect(JSON.stringify(Template.fromStack(appWith().stack))).not.toMatch(/render/i);
  const schedules = { app: { urls: ['example.com'], cron: '0 6 * * 1', render: 'always' } };
  expect(() => appWith({ schedules })).toThrow('render: true');
});

test.skipIf(existsSync('node_modules/@sparticuz/chromium'))(
  'without the browser, the option says what to install',
  () => {
    vi.stubEnv('NODE_PATH', scratchFolder());
    expect(() => appWith({ render: 'true' })).toThrow('npm install --save-dev @sparticuz/chromium');
  },
);
