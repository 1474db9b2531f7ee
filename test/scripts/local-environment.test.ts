import { afterEach, expect, test, vi } from 'vitest';
import { givenEndpoint, localEnvironment } from '../../scripts/emulator/local-environment.ts';

afterEach(() => void vi.unstubAllEnvs());

function endpointFor(value) {
  vi.stubEnv('AWS_ENDPOINT_URL', value);
  return givenEndpoint();
}

test.each(['http://localhost:4566', 'http://localhost.localstack.cloud:4566/', 'http://127.0.0.1:4566'])(
  '%s is an emulator',
  (value) => {
    expect(endpointFor(value)).toBe('http://127.0.0.1:4566');
  },
);

test.each(['https://s3.example', 'http://localhost.example:4566', 'http://127.0.0.1.example', 'nonsense'])(
  '%s is refused',
  (value) => {
    expect(() => endpointFor(value)).toThrow('must be on this machine');
  },
);

test("an emulator's tools get nothing of the user's account", () => {
  vi.stubEnv('AWS_PROFILE', 'production');
  vi.stubEnv('AWS_ENDPOINT_URL_SQS', 'https://sqs.example');
  const environment = localEnvironment('http://127.0.0.1:4566');
  expect(environment).toMatchObject({ AWS_ACCESS_KEY_ID: 'test', AWS_EC2_METADATA_DISABLED: 'true' });
  expect([environment.AWS_PROFILE, environment.AWS_ENDPOINT_URL_SQS]).toEqual([undefined, undefined]);
});
