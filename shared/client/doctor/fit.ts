import * as z from 'zod';
import { REPORT_FORMAT } from '../../format/report-format.ts';
import { VERSION } from '../../model/version.ts';
import { crawlRequestSchema } from '../../service/api/api-format.ts';
import { failed, passed, type Verdict, warned } from './check.ts';

const FIX_OLD_STACK = 'Run `npx cdk deploy` from the release that this command is of. Reports and schedules stay.';
const FIX_OLD_COMMAND = 'Install the release of sitecensus that the stack was deployed from.';

const having = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<{ properties: z.ZodObject<Shape> }> =>
  z.object({ properties: z.object(shape) });
const names = z.record(z.string(), z.unknown());
/** Releases spell a constant either way. */
const format = z.object({ const: z.int().optional(), enum: z.array(z.int()).optional() });

/** What every release's /openapi.json has. */
export const descriptionSchema = z.object({
  info: z.object({ title: z.literal('sitecensus'), version: z.string() }),
  paths: names.catch({}),
  components: z
    .object({
      schemas: z.object({
        CrawlRequest: z.object({ properties: names }),
        CrawlDetail: having({ summary: having({ format }) })
          .optional()
          .catch(undefined),
      }),
    })
    .optional()
    .catch(undefined),
});

export type Description = z.infer<typeof descriptionSchema>;

export const runsTrials = ({ paths }: Description): boolean => '/trials' in paths;

/** Under semantic versioning, releases are compatible up to the first number that is not 0. */
const seriesOf = (version: string): string => /^(0\.)*\d+/.exec(version)?.[0] ?? '';
const isAfter = (one: string, other: string): boolean => one.localeCompare(other, 'en', { numeric: true }) > 0;

/** Goes by what the stack can do as well as by its version, which a checkout between two releases does not change. */
export function fitOf(description: Description): Verdict {
  const { version } = description.info;
  const { CrawlRequest, CrawlDetail } = description.components?.schemas ?? {};
  const both = `The stack is ${version}, and this command ${VERSION}`;
  const written = CrawlDetail?.properties.summary.properties.format;
  const newestFormat = Math.max(written?.const ?? 0, ...(written?.enum ?? []));
  if (newestFormat > REPORT_FORMAT)
    return failed(`${both}. The stack is newer: its reports have format ${newestFormat}.`, FIX_OLD_COMMAND);
  if (isAfter(seriesOf(version), seriesOf(VERSION))) return failed(`${both}: the stack is newer.`, FIX_OLD_COMMAND);

  const [ours, theirs] = [Object.keys(crawlRequestSchema.shape), Object.keys(CrawlRequest?.properties ?? {})];
  const lacking = [...ours.filter((key) => !theirs.includes(key)), ...(runsTrials(description) ? [] : ['trials'])];
  if (lacking.length > 0) return failed(`${both}. The stack is older: it lacks ${lacking.join(', ')}.`, FIX_OLD_STACK);
  if (seriesOf(version) !== seriesOf(VERSION)) return failed(`${both}: the stack is older.`, FIX_OLD_STACK);

  const added = theirs.filter((key) => !ours.includes(key));
  if (added.length > 0)
    return warned(`${both}. The stack is newer: it also takes ${added.join(', ')}.`, FIX_OLD_COMMAND);
  if (version !== VERSION) return warned(`${both}.`, isAfter(version, VERSION) ? FIX_OLD_COMMAND : FIX_OLD_STACK);
  return passed(`The stack and this command are both ${VERSION}, and take the same settings.`);
}
