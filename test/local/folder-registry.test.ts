import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FolderRegistry } from '../../shared/local/service/folder-registry.ts';
import { JsonFiles } from '../../shared/local/service/json-files.ts';
import { endingOf } from '../../shared/service/close-crawl.ts';
import { memoryCloud } from '../simulation/cloud.ts';
import { stored } from '../stored/fixtures.ts';
import { scratchFolder } from '../support/command.ts';

test('a run that ends while the reports are being scanned does not vanish', async () => {
  const [written, home] = [stored('report'), process.cwd()];
  const report = JSON.parse(readFileSync(join(written, 'report.json'), 'utf8'));
  process.chdir(scratchFolder());
  onTestFinished(() => process.chdir(home));
  const registry = new FolderRegistry(await JsonFiles.open(memoryCloud().store, 'started/'));
  const record = { id: report.id, state: 'running', hosts: [], startedAt: report.startedAt };
  await registry.open(record);

  const finding = registry.find(report.id);
  cpSync(written, 'sitecensus-reports/site/run', { recursive: true });
  await registry.close(record, endingOf(report));
  expect(await finding).toMatchObject({ id: report.id, state: 'done' });
});
