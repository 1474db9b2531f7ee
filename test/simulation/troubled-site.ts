import { seeded } from '../support/random.ts';
import { anchors, answer, movedTo, range, typed } from '../support/site.ts';

export const ORIGIN = 'https://troubled.test';
const LOG_IN_FORM = '<form><input type=password></form>Sign in';

const word = (number) => `w${[...String(number)].map((digit) => 'abcdefghij'[digit]).join('')}`;

/** A tree of pages with files, a redirect, an orphan and a few URLs that are really dead. */
function healthySite(random) {
  const size = 12 + random.below(40);
  const path = (index) => (index === 0 ? '/' : `/p${index}`);
  const links = range(size, () => []);
  for (let index = 1; index < size; index++) links[random.below(Math.ceil(index / 2))].push(path(index));
  const leaves = {
    '/moved': movedTo('/p1'),
    ...Object.fromEntries(range(random.below(6), (index) => [`/${index}.png`, typed('image/png')])),
    ...Object.fromEntries(
      range(random.below(4), (index) => [`/dead${index}`, answer(random.pick([404, 410, 403, 500, 503]))]),
    ),
  };
  for (const leaf of Object.keys(leaves)) links[random.below(size)].push(leaf);
  const pages = Object.fromEntries(range(size, (index) => [path(index), word(index) + anchors(...links[index])]));
  return { ...pages, ...leaves, '/orphan': 'alone' };
}

/** `passes`: a patient crawler can see the whole site in spite of it. */
function shedding(random, clock) {
  const refusal = random.pick([
    answer(503),
    answer(503),
    answer(502),
    answer(429),
    answer(500),
    answer(403),
    'connection-lost',
  ]);
  const [capacity, perSecond, odds] = [1 + random.below(4), random.pick([1, 4, 20, 80]), 0.05 + random.below(30) / 100];
  const burst = 1 + random.below(5);
  let [tokens, filledAt] = [burst, 0];
  const byRate = () => {
    tokens = Math.min(burst, tokens + ((clock.elapsed() - filledAt) * perSecond) / 1000);
    filledAt = clock.elapsed();
    return tokens < 1 || tokens-- < 0;
  };
  const [kind, refuses] = random.pick([
    ['concurrency', ({ busy }) => busy >= capacity],
    ['rate', byRate],
    ['chance', () => random.chance(odds)],
  ]);
  return {
    name: `shedding by ${kind}`,
    passes: kind === 'concurrency',
    reply: (request) => refuses(request) && refusal,
  };
}

function outage(random, clock) {
  const [from, lasts] = [3 + random.below(30), random.pick([300, 2500, 10_000, 10_000, 45_000, 90_000, Infinity])];
  const fault = random.pick([
    ...[502, 503, 504, 500, 403, 429].map((status) => answer(status)),
    answer(503, { 'retry-after': '20' }),
    answer(403, { 'cf-mitigated': 'challenge' }),
    movedTo('/maintenance.html', 302),
    ...['connection-lost', 'connection-refused', 'host-not-found', 'certificate-expired', 'hang'],
  ]);
  const keepsStartPage = [502, 503, 504].includes(fault.status) && lasts <= 10_000 && random.chance(0.5);
  let until = 0;
  const reply = ({ number, path }) => {
    if (number === from) until = clock.elapsed() + lasts;
    return clock.elapsed() < until && !(keepsStartPage && path === '/') && fault;
  };
  return { name: `outage of ${lasts} ms`, passes: lasts <= 45_000, reply };
}

function expiringLogIn(random) {
  const from = 3 + random.below(40);
  const refusal = random.pick([movedTo('/login', 302), answer(401), answer(403), LOG_IN_FORM]);
  const reply = ({ number, path }) => (path === '/login' ? LOG_IN_FORM : number >= from && refusal);
  return { name: 'expiring log-in', passes: false, isLoggedIn: true, reply };
}

/** A site whose truth is known, behind one kind of trouble, as a transport that lives on `clock`. */
export function troubledSite(seed, clock) {
  const random = seeded(seed);
  const truth = healthySite(random);
  const served = { ...truth, '/sitemap.xml': typed('text/xml', '<urlset><url><loc>/orphan</loc></url></urlset>') };
  const trouble = random.pick([shedding, shedding, outage, outage, expiringLogIn])(random, clock);
  const load = { number: 0, busy: 0 };

  async function respond({ url, method }, exchange) {
    await clock.sleep(1 + random.below(20));
    const refusal = trouble.reply({ number: ++load.number, busy: load.busy, path: url.pathname });
    if (refusal === 'hang') return;
    if (typeof refusal === 'string' && !refusal.includes('<')) return exchange.fail(refusal);
    if (!refusal) {
      load.busy++;
      await clock.sleep(5 + random.below(100));
      load.busy--;
    }
    const page = refusal || (served[url.pathname] ?? answer(404));
    const { status = 200, headers, body } = typeof page === 'string' ? typed('text/html', page) : page;
    exchange.takeHead({ status, statusText: '', headers });
    if (method === 'GET') exchange.takeData(Buffer.from(body));
    exchange.end();
  }

  const outcomeOf = ({ status = 200 }) => (status < 300 ? 'ok' : status < 400 ? 'redirect' : 'dead');
  return {
    trouble,
    outcomes: Object.fromEntries(Object.entries(truth).map(([path, page]) => [ORIGIN + path, outcomeOf(page)])),
    transport: { send: (request, exchange) => void respond(request, exchange), close: async () => {} },
  };
}
