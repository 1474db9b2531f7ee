import { expect, test } from 'vitest';
import { layerFaults } from '../../scripts/check-layers.ts';

test.each([
  ['shared/read/html/a.ts', "import { b } from '../../model/b.ts';", 0],
  ['shared/read/html/a.ts', "import { b } from '../b.ts';\nimport { c } from 'zod';", 0],
  ['cli/a.ts', "await import('../shared/client/b.ts');", 0],
  ['shared/model/a.ts', "import type {\n  B,\n} from '../plan/b.ts';", 1],
  ['shared/plan/a.ts', "export { b } from '../worker/b.ts';", 1],
  ['shared/aws/a.ts', "await import('../local/b.ts');", 1],
  ['shared/local/a.ts', "import '../b.ts';", 1],
  ['shared/service/a.ts', "import { S3 } from '@aws-sdk/client-s3';", 1],
  ['functions/a.ts', "import { b } from '../infra/b.ts';", 1],
  ['shared/report/joining/a.ts', "import type { B } from '../../plan/b.ts';", 1],
  ['shared/report/write-report.ts', "import { b } from '../plan/b.ts';", 0],
  ['shared/extras/a.ts', '', 1],
])('%s with %j has %i faults', (path, source, faults) => {
  expect(layerFaults(path, source)).toHaveLength(faults);
});
