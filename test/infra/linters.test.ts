import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { AwsSolutionsChecks } from 'cdk-nag';
import { expect, test } from 'vitest';
import { localEnvironment } from '../../scripts/emulator/local-environment.ts';
import { installTool } from '../../scripts/emulator/python-tool.ts';
import { unlessUnavailable } from '../aws/unless-unavailable.ts';
import { appWith, EVERY_OPTION } from './synthesis.ts';

function findingsIn(app) {
  const { violations } = new AwsSolutionsChecks(app).validateScope(app);
  return violations.flatMap(({ ruleName, violatingResources }) =>
    violatingResources.map(({ constructPath }) => `${ruleName} ${constructPath}`),
  );
}

test("cdk-nag's AwsSolutions pack finds nothing that has no reason, and would find something", () => {
  const { app, stack } = appWith(EVERY_OPTION);
  expect(findingsIn(app)).toEqual([]);
  new Bucket(stack, 'Careless');
  expect(findingsIn(app)).toContainEqual(expect.stringContaining('Careless'));
});

test('cfn-lint finds nothing', { timeout: 300_000 }, async ({ skip }) => {
  const programs = await unlessUnavailable('cfn-lint', installTool('cfn-lint'));
  if (!programs) skip();
  const { app, stack } = appWith(EVERY_OPTION);
  const template = app.synth().getStackArtifact(stack.artifactId).templateFullPath;
  const env = localEnvironment('http://cfn-lint.invalid');
  // W3005 calls a DependsOn redundant, and CDK writes one for the role of every function and state machine.
  const args = ['--ignore-checks=W3005', `--template=${template}`];
  const { status, stdout, stderr } = spawnSync(join(programs, 'cfn-lint'), args, { encoding: 'utf8', env });
  expect({ status, said: stdout + stderr }).toEqual({ status: 0, said: '' });
});
