import { readFileSync } from 'node:fs';
import { Template } from 'aws-cdk-lib/assertions';
import { expect, test } from 'vitest';
import { appWith, EVERY_OPTION } from '../infra/synthesis.ts';
import { RELEASES, stored } from './fixtures.ts';

test.each(RELEASES)('the stack keeps the logical ids of %s, since a changed one replaces the resource', (release) => {
  const released = Object.entries(JSON.parse(readFileSync(stored('stack/logical-ids.json', release), 'utf8')));
  // The id of a gateway's deployment is a hash of the API, so that each change deploys it anew.
  const lasting = released.filter(([, type]) => type !== 'AWS::ApiGateway::Deployment');
  const { Resources } = Template.fromStack(appWith(EVERY_OPTION).stack).toJSON();
  expect(lasting.map(([id]) => [id, Resources[id]?.Type])).toEqual(lasting);
});
