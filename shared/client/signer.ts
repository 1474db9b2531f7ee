import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { Sha256 } from '@smithy/core/checksum';
import { SignatureV4 } from '@smithy/signature-v4';
import type { AwsCredentialIdentityProvider } from '@smithy/types';
import { isLoopback } from '../url/loopback.ts';
import { Refusal } from './refusals.ts';

interface UnsignedRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string;
}

/** Gives a request's headers with its signature. */
export type Signer = (request: UnsignedRequest) => Promise<Record<string, string>>;

export function signerFor(api: URL, environment: NodeJS.ProcessEnv): Signer {
  const credentials = credentialsFor(api, environment);
  const region = regionOf(api, environment);
  const signature = new SignatureV4({ service: 'execute-api', region, credentials, sha256: Sha256 });
  return async ({ method, url, headers, body }) => {
    const { protocol, hostname, host, pathname: path } = url;
    const query = Object.fromEntries(url.searchParams);
    const request = { method, protocol, hostname, path, query, headers: { ...headers, host }, body };
    return (await signature.sign(request)).headers;
  };
}

export function regionOf(api: URL, environment: NodeJS.ProcessEnv): string {
  const named = /\.execute-api\.([a-z]+(?:-[a-z]+)+-\d+)\./.exec(api.hostname)?.[1];
  const region = named || environment.AWS_REGION || environment.AWS_DEFAULT_REGION;
  if (region) return region;
  if (isLoopback(api)) return 'us-east-1';
  throw new Refusal('region', `${api.host} does not name its AWS region.`, 'Set AWS_REGION.');
}

export function credentialsFor(api: URL, environment: NodeJS.ProcessEnv): AwsCredentialIdentityProvider {
  // An emulator needs no account, so nothing is looked up for it: least of all the instance metadata service.
  if (isLoopback(api)) {
    const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey, AWS_SESSION_TOKEN } = environment;
    if (!accessKeyId || !secretAccessKey) return async () => ({ accessKeyId: 'test', secretAccessKey: 'test' });
    return async () => ({ accessKeyId, secretAccessKey, sessionToken: AWS_SESSION_TOKEN });
  }
  const provider = defaultProvider();
  return () =>
    provider().catch((error: Error) => {
      const problem = `There are no AWS credentials to sign with (${error.message.replace(/\.$/, '')}).`;
      throw new Refusal('credentials', problem, 'Set AWS_PROFILE, or log in, as with `aws sso login`.');
    });
}
