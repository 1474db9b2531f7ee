import { unescape as percentDecode } from 'node:querystring';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { VERSION } from '../../model/version.ts';
import { isForEditors } from '../../report/findings/written-places.ts';
import type { Rule } from '../../rules/rule.ts';
import { isProblem } from '../../rules/rule.ts';
import { RULES } from '../../rules/rules.ts';
import { bodyOf, LARGEST_BODY } from '../../service/api/request-reading.ts';
import { type Viewer, viewerOf } from '../access.ts';
import { type Backing, refusal } from '../backing.ts';
import type { Downloads } from '../downloads.ts';
import type { Reports } from '../reports.ts';
import { FIELDS, type Field } from '../settings-form.ts';
import type { Sites } from '../sites.ts';
import { serveContent } from './content-routes.ts';
import { serveProblems } from './problem-routes.ts';
import { serveSites } from './site-routes.ts';

export interface Parts {
  backing: Backing;
  sites: Sites;
  reports: Reports;
  downloads: Downloads;
  token: string;
}

export type Routes = Hono<{ Variables: { viewer: Viewer } }>;

export type ShownRule = Rule['wording'] &
  Pick<Rule, 'id' | 'severity' | 'isAdvice'> & { isForEditors: boolean; canRecheck: boolean };

/** What the screens need to know once. An owner is told nothing of where the console keeps things. */
export type Session = Viewer & {
  version: string;
  rules: ShownRule[];
  fields: Field[];
  place?: string;
  isStack?: boolean;
};

const SHOWN_RULES = RULES.map((rule: Rule): ShownRule => {
  const { id, severity, isAdvice, wording } = rule;
  return { id, severity, isAdvice, ...wording, isForEditors: isForEditors(rule), canRecheck: isProblem(rule) };
});

/** Passes a request on to the service, wherever that is. */
async function relay(backing: Backing, { req }: Context): Promise<Response> {
  const path = req.path.split('/').slice(2).filter(Boolean).map(percentDecode);
  if (path.some((part) => /^\.+$/.test(part))) throw refusal(404, 'There is no such route.');
  const body = (await req.arrayBuffer()).byteLength > 0 ? await bodyOf(req) : undefined;
  const options = { query: req.query(), idempotencyKey: req.header('idempotency-key'), ...(body && { body }) };
  const { status, value } = await backing.send(req.method, path, options);
  return status === 204 ? new Response(null, { status }) : Response.json(value, { status });
}

/** All under `/api/`. The order is the rule: an owner gets no further than the routes for problems. */
export function createRoutes(parts: Parts): Routes {
  const { backing, sites, token } = parts;
  const routes: Routes = new Hono({ strict: false });
  routes.use(async (context, next) => {
    const viewer = await viewerOf(context.req.header('authorization'), token, (name) => sites.record(name));
    if (!viewer)
      return context.json({ message: 'This needs the token from the link that you were given.' }, 401, {
        'www-authenticate': 'Bearer',
      });
    context.set('viewer', viewer);
    return next();
  });
  const onError = (): never => {
    throw refusal(400, `body: must have at most ${LARGEST_BODY} bytes`, 'body');
  };
  routes.use(bodyLimit({ maxSize: LARGEST_BODY, onError }));

  routes.get('/session', (context) => {
    const { viewer } = context.var;
    const more = viewer.site === undefined && { fields: FIELDS, place: backing.name, isStack: backing.isStack };
    return context.json({ ...viewer, version: VERSION, rules: SHOWN_RULES, fields: [], ...more } satisfies Session);
  });
  serveProblems(routes, parts);

  routes.use((context, next) => {
    if (context.var.viewer.site !== undefined) throw refusal(403, "An owner's link opens only that owner's problems.");
    return next();
  });
  serveSites(routes, parts);
  serveContent(routes, parts);
  routes.all('*', (context) => relay(backing, context));
  return routes;
}
