import { CensusError } from '../model/census-error.ts';

export type Cause = 'region' | 'credentials' | 'address' | 'clock' | 'permission';

/** A call that failed for a reason that is known, and that the caller can fix. */
export class Refusal extends CensusError {
  constructor(
    readonly about: Cause,
    readonly problem: string,
    readonly fix: string,
  ) {
    super(`${problem} ${fix}`);
  }
}

export const FIX_ADDRESS =
  'Give the ApiUrl that `cdk deploy` prints, with its stage and nothing after it: https://ID.execute-api.REGION.amazonaws.com/v1/';
export const FIX_CLOCK = "Set this machine's clock: AWS allows a signature to be 5 minutes off.";

export const notAnApi = (sign: string): Refusal =>
  new Refusal('address', `--remote does not name a sitecensus API: it ${sign}.`, FIX_ADDRESS);

/** By API Gateway's own words for a 403. The first match counts. */
const KNOWN: [said: RegExp, about: Cause, fix: string][] = [
  [/^Signature (expired|not yet current)/, 'clock', FIX_CLOCK],
  [/Credential should be scoped to a valid region/, 'region', 'Set AWS_REGION to the region that the stack is in.'],
  [
    /security token included in the request is expired/,
    'credentials',
    'The credentials have expired: log in again, as with `aws sso login`, or export new ones.',
  ],
  [
    /security token included in the request is invalid/,
    'credentials',
    'AWS does not know these credentials. Check AWS_PROFILE or AWS_ACCESS_KEY_ID; temporary ones need AWS_SESSION_TOKEN too.',
  ],
  [
    /request signature we calculated does not match/,
    'credentials',
    'Check that AWS_SECRET_ACCESS_KEY belongs to the access key, and that no proxy changes the host or the path.',
  ],
  [
    /^User: anonymous /,
    'permission',
    "A resource policy on the API keeps this caller or its network out: change that policy, and deploy the API's stage.",
  ],
  [
    /explicit deny/,
    'permission',
    'A policy denies execute-api:Invoke, and no Allow overrides that: remove the Deny, or use another AWS_PROFILE.',
  ],
  [
    /not authorized to/,
    'permission',
    "Allow this caller execute-api:Invoke on the API, as `grantUse` does, and check that AWS_PROFILE is in the stack's account.",
  ],
  // The first is for a stage that does not exist, the second for a path that an API does not have.
  [/^(Forbidden|Missing Authentication Token)$/, 'address', `No API answers at that path. ${FIX_ADDRESS}`],
];

/** Explains a 401 or a 403 by its message. */
export function refusalOf(said: string): Refusal {
  const [, about = 'permission', fix = 'Check --remote, and your right to execute-api:Invoke.'] =
    KNOWN.find(([words]) => words.test(said)) ?? [];
  return new Refusal(about, `The API refused the call: ${said.trim().replace(/\.$/, '')}.`, fix);
}
