import { provideLater } from './later.ts';
import { emulatorFor } from './test-emulators.ts';
import { unlessUnavailable } from './unless-unavailable.ts';

export default function setup(project) {
  const starting = unlessUnavailable("the AWS adapters' tests", emulatorFor('localstack'));
  return provideLater(project, 'endpoint', starting, ({ endpoint }) => endpoint);
}
