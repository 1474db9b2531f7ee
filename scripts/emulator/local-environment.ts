import { devNull } from 'node:os';
import { isLoopback } from '../../shared/url/loopback.ts';

/** What points every AWS tool at an emulator, and at nothing else. */
function awsVariables(endpoint: string): Record<string, string> {
  return {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ENDPOINT_URL_S3: endpoint,
    AWS_ACCESS_KEY_ID: 'test',
    AWS_SECRET_ACCESS_KEY: 'test',
    AWS_REGION: 'us-east-1',
    AWS_DEFAULT_REGION: 'us-east-1',
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  };
}

/** This process's environment for a child that uses an emulator: without the user's own account or proxy. */
export function localEnvironment(endpoint: string): NodeJS.ProcessEnv {
  const harmless = Object.entries(process.env).filter(([name]) => !/^(AWS_|CDK_|(https?|all)_proxy$)/i.test(name));
  return { ...Object.fromEntries(harmless), ...awsVariables(endpoint) };
}

/** Points this process's own AWS clients at an emulator. */
export function adoptEmulator(endpoint: string): void {
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) delete process.env[name];
  Object.assign(process.env, awsVariables(endpoint));
}

/** The emulator that `AWS_ENDPOINT_URL` names, if any. */
export function givenEndpoint(): string | null {
  const given = process.env.AWS_ENDPOINT_URL;
  if (!given) return null;
  // LocalStack's own name resolves to 127.0.0.1.
  const url = URL.canParse(given)
    ? new URL(given.replace(/\/\/localhost(\.localstack\.cloud)?\b/, '//127.0.0.1'))
    : null;
  if (!url || !isLoopback(url)) throw new Error(`AWS_ENDPOINT_URL must be on this machine, and ${given} is not.`);
  // With an address for a host, the SDK puts the bucket in the path, so no wildcard name has to resolve.
  return url.origin;
}
