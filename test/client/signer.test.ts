import { afterEach, expect, test, vi } from 'vitest';
import { regionOf, signerFor } from '../../shared/client/signer.ts';

afterEach(() => void vi.useRealTimers());

const url = new URL('http://127.0.0.1:4566/v1/crawls/a%20b/urls?url=https%3A%2F%2Fa.example%2F%3Fq%3Da%2Bb%20c');
const request = { method: 'POST', url, headers: { 'idempotency-key': 'k' }, body: '{"words":["网络"]}' };

test('a signature is the one that botocore gives for the same request', async () => {
  vi.setSystemTime('2027-01-01T00:00:00Z');
  const keys = { AWS_ACCESS_KEY_ID: 'AKID', AWS_SECRET_ACCESS_KEY: 'secret', AWS_SESSION_TOKEN: 'token' };
  const { authorization } = await signerFor(url, { ...keys, AWS_REGION: 'eu-west-1' })(request);
  expect(authorization).toContain('Credential=AKID/20270101/eu-west-1/execute-api/aws4_request');
  expect(authorization).toContain('Signature=1bfeb4875ec16d7314016e7e318470f8b646b1d7cb05cf736d600fd8447c9967');
});

test('an emulator needs no credentials', async () => {
  expect((await signerFor(url, {})(request)).authorization).toMatch(/Credential=test\/\d+\/us-east-1\//);
});

test("the region in an API's name wins over the environment's, and a custom domain needs that one", () => {
  const api = new URL('https://abc123.execute-api.ap-southeast-2.amazonaws.com/v1/');
  expect([regionOf(api, { AWS_REGION: 'eu-west-1' }), regionOf(api, {})]).toEqual(['ap-southeast-2', 'ap-southeast-2']);
  expect(() => regionOf(new URL('https://census.example/'), {})).toThrow('Set AWS_REGION');
});
