import { anchors, answer, movedTo, range, typed } from '../support/site.ts';

// Each maker takes a seeded source of chance, and gives a part of a site: its `start`, a `page` for each of its URLs,
// and the `paths` that a crawl must request. An endless one also says how many requests it may take at `most`.

const word = (index) => `w${[...String(index)].map((digit) => 'abcdefghij'[digit]).join('')}`;
const token = (random) => `7${range(15, () => random.pick([...'0123456789abcdef'])).join('')}f`;
const picture = typed('image/png');
const DAY = 86_400_000;
const TODAY = Math.floor(Date.now() / DAY);
const iso = (day) => new Date(day * DAY).toISOString().slice(0, 10);
const dayIn = (url) => Date.parse(/\d{4}-\d\d-\d\d/.exec(url)[0]) / DAY;
const finite = (pages) => ({ start: Object.keys(pages)[0], page: (url) => pages[url], paths: Object.keys(pages) });

/** Gives a page something of its own: a word, a picture, a document or a link to an item. */
function newsMaker(random, pages, folder, ways = ['word', 'picture', 'document', 'item']) {
  const way = random.pick(ways);
  return (id) => {
    if (way === 'word') return word(id + 5000);
    const [path, reply] = {
      picture: [`${folder}/${id}.png`, picture],
      document: [`${folder}/${id}.zip`, typed('application/zip')],
      item: [`${folder}/item/${id}`, `Item ${id}`],
    }[way];
    pages[path] = reply;
    return way === 'picture' ? `<img src="${path}">` : anchors(path);
  };
}

export const HONEST = {
  'variants that differ in a picture'(random) {
    const variants = range(20 + random.below(40), (index) => `/shirt?variant=${39_072_856_768_701 + index}`);
    const isChain = random.chance(0.5);
    const pages = { '/shirt': anchors(variants[0]) };
    for (const [index, path] of variants.entries()) {
      pages[`/shirt/${index}.jpg?v=1712345678`] = picture;
      const others = isChain ? variants.slice(index + 1, index + 2) : variants;
      pages[path] = `Shirt <img src="/shirt/${index}.jpg?v=1712345678">${anchors(...others)}`;
    }
    return finite(pages);
  },

  'cursor pagination'(random) {
    const name = random.pick(['cursor', 'after', 'c']);
    const paths = range(200, () => `/list?${name}=${token(random)}`);
    const pages = { '/list': anchors(paths[0]) };
    const news = newsMaker(random, pages, '/list');
    for (const [index, path] of paths.entries())
      pages[path] = `List ${news(index)} ${anchors(paths[index + 1] ?? '/')}`;
    return finite(pages);
  },

  'a daily archive with a quiet stretch'(random) {
    const form = random.pick(['/issue/', '/issue?date=']);
    const [quietFrom, quietFor] = [10 + random.below(30), 160 + random.below(200)];
    const pages = { '/issue': anchors(form + iso(TODAY)) };
    const news = newsMaker(random, pages, '/issue');
    for (let age = 0; age < 420; age++) {
      const isQuiet = age >= quietFrom && age < quietFrom + quietFor;
      const older = form + iso(TODAY - Math.min(419, age + 1));
      pages[form + iso(TODAY - age)] = `Gazette of ${iso(TODAY - age)} ${isQuiet ? '' : news(age)} ${anchors(older)}`;
    }
    return finite(pages);
  },

  'a regular tree'(random) {
    const [names, depth] = random.pick([
      [['a/', 'b/'], 8],
      [['x/', 'y/', 'z/'], 5],
      [range(7, (digit) => `${digit}/`), 3],
    ]);
    const pages = {};
    const isOnlyInLeaves = random.chance(0.5);
    let count = 0;
    const grow = (path, level) => {
      const own = level === depth || !isOnlyInLeaves ? word(count++) : '';
      pages[path] = `Index of ${path} ${own} ${level < depth ? anchors(...names) : ''}`;
      if (level < depth) for (const name of names) grow(path + name, level + 1);
    };
    grow('/tree/', 0);
    return finite(pages);
  },

  'a tree whose folders say nothing'(random) {
    const names = range(3 + random.below(2), (index) => `${word(index)}/`);
    const hasPictures = random.chance(0.5);
    const pages = {};
    const grow = (path, level) => {
      pages[path] = `Folder ${hasPictures ? '<img src="cover.png">' : ''} ${level < 4 ? anchors(...names) : ''}`;
      if (hasPictures) pages[`${path}cover.png`] = picture;
      if (level < 4) for (const name of names) grow(path + name, level + 1);
    };
    grow('/folders/', 0);
    return finite(pages);
  },

  'a long query that repeats a pair'(random) {
    const path = (number) => `/find?${'in=all&'.repeat(5 + (number % 2))}page=${number}`;
    const last = 20 + random.below(20);
    const pages = { '/find': anchors(path(0)) };
    for (let number = 0; number <= last; number++) {
      pages[path(number)] = `${word(number + 9000)} ${anchors(path(Math.min(last, number + 1)))}`;
    }
    return finite(pages);
  },

  'a catalogue of numbers'(random) {
    const form = random.pick([
      (a, b, c) => `/parts?rack=${a}&shelf=${b}&bin=${c}`,
      (a, b, c) => `/parts/${a}/${b}/${c}`,
    ]);
    const pages = {};
    for (let id = 0; id < 512; id++) {
      const [a, b, c] = [id >> 6, (id >> 3) % 8, id % 8];
      const near = range(8, (other) => [form(other, b, c), form(a, other, c), form(a, b, other)]).flat();
      pages[form(a, b, c)] = `Part ${70_000 + id} costs ${random.below(90)}. ${anchors(...near)}`;
    }
    return finite(pages);
  },

  'versions of a manual that say the same'(random) {
    const versions = range(4 + random.below(3), (number) => `/manual/v${number}/`);
    const pages = {};
    for (const root of ['/manual/', ...versions]) {
      pages[root] = anchors(...versions, 'guide/');
      pages[`${root}guide/`] = anchors(...range(80, (index) => `${word(index)}.html`));
      for (let index = 0; index < 80; index++) pages[`${root}guide/${word(index)}.html`] = word(index);
    }
    return finite(pages);
  },
};

/** A shop whose every choice of filters shows another few of its products, and names the choice. */
function shop(random, urlOf, { categories = 1, facets = 14 + random.below(10) } = {}) {
  const names = range(facets, (index) => word(index + 700));
  const products = range(60, (id) => ({ id, tags: names.filter(() => random.chance(0.7)) }));
  const isSorted = random.chance(0.5);
  const roots = range(categories, (index) => `/shop/c${index}`);
  const page = (url) => {
    if (url === '/shop') return anchors(...roots);
    if (url.startsWith('/shop/product/')) return `A product ${word(Number(url.slice(14)) + 800)}`;
    const root = /^\/shop\/c\d+/.exec(url)[0];
    const chosen = url.match(/w[a-j]{3}/g) ?? [];
    const shown = products.filter(({ tags }) => chosen.every((name) => tags.includes(name)));
    const list = (url.includes('down') ? shown.toReversed() : shown).slice(0, chosen.length > 0 ? 8 : 60);
    const toggled = names.map((name) =>
      chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name],
    );
    return `We found ${shown.length} hats and coats that are ${chosen.join(', ')} in ${url.length / 1000} s.
      ${list.map(({ id }) => `<p><a href="/shop/product/${id}">${word(id + 800)}</a> ${id}.99</p>`).join('')}
      ${anchors(...toggled.map((choice) => root + urlOf(isSorted ? choice.sort() : choice, '')))}
      ${anchors(...['up', 'down'].map((order) => root + urlOf(chosen, order)))}`;
  };
  return { start: '/shop', page, paths: products.map(({ id }) => `/shop/product/${id}`), most: 1200 + 30 * categories };
}

const query = (pairs) => (pairs.some(Boolean) ? `?${pairs.filter(Boolean).join('&')}` : '');
const inQuery = (chosen, order) => query([...chosen.map((name) => `${name}=1`), order && `sort=${order}`]);

function calendar(random, views, extras) {
  const form = random.pick([
    (view, day) => `/cal/${view}/${iso(day)}`,
    (view, day) => `/cal?view=${view}&date=${iso(day)}`,
  ]);
  const events = range(3, () => TODAY - random.below(60));
  const page = (url) => {
    if (url.startsWith('/cal/event/')) return `An event ${word(events.indexOf(Number(url.slice(11))) + 900)}`;
    if (url.includes('ical') || url.includes('.ics')) return typed('text/calendar', `BEGIN:VCALENDAR ${url}`);
    if (url.includes('feed')) return typed('application/rss+xml', '<rss/>');
    const day = dayIn(url);
    const view = Object.keys(views).find((name) => url.includes(name));
    const title = new Date(day * DAY).toLocaleDateString('en', { dateStyle: 'full', timeZone: 'UTC' });
    if (view === undefined) return `${title}, for printing`;
    const shown = events.filter((event) => event >= day && event < day + views[view]);
    return `${title} ${anchors(
      ...shown.map((event) => `/cal/event/${event}`),
      ...[-1, 1].map((step) => form(view, day + step * views[view])),
      ...Object.keys(views).map((other) => form(other, day)),
      ...extras.map((extra) => extra(iso(day), url)),
    )}`;
  };
  return { start: form('day', TODAY), page, paths: events.map((event) => `/cal/event/${event}`), most: 2200 };
}

const EXPORTS = [
  (date) => `/cal/${date}.ics`,
  (date) => `/cal/ical?from=${date}`,
  (date) => `/cal/print/${date}`,
  (date) => `/cal/${date}/feed`,
  (date) => `/cal/login?next=${encodeURIComponent(`/cal/${date}`)}`,
];

export const ENDLESS = {
  'filters in the query': (random) => shop(random, inQuery),
  'filters in one parameter': (random) =>
    shop(random, (chosen, order) => query([chosen.length > 0 && `tags=${chosen.join(',')}`, order && `o=${order}`])),
  'filters in the path': (random) =>
    shop(random, (chosen, order) => [...chosen, ...(order ? ['sort', order] : [])].map((name) => `/${name}`).join('')),
  'filters in one segment': (random) =>
    shop(random, (chosen, order) => (chosen.length > 0 ? `/${chosen.join('+')}` : '') + query([order && `o=${order}`])),
  'filters beside the name of a picture': (random) =>
    shop(random, (chosen, order) => query([...chosen, order, 'image=logo.png'])),
  'filters in many categories': (random) => shop(random, inQuery, { categories: 25, facets: 12 }),
  'a calendar with exports': (random) => calendar(random, { day: 1 }, EXPORTS),
  'a calendar with three views': (random) => calendar(random, { day: 1, week: 7, month: 30 }, [random.pick(EXPORTS)]),

  'session ids'(random) {
    const name = random.pick(['?sid=', '?s=', ';jsessionid=', '?PHPSESSID=']);
    const link = (index) => `/forum/${word(index)}${name}${token(random)}`;
    const page = (url) => {
      if (url.includes('.png')) return picture;
      const index = range(40, word).indexOf(/w[a-j]+/.exec(url)?.[0]);
      const links = [0, 1, 2, Math.min(39, index + 1)].map(link);
      return `${word(index + 301)} for ${token(random)} <img src="/forum/logo.png${name}${token(random)}">${anchors(...links)}
        ${index === 39 ? anchors('/forum/end') : ''}`;
    };
    return { start: '/forum', page, paths: ['/forum/end'], most: 400 };
  },

  'a loop of relative links'(random) {
    const names = range(2 + random.below(4), (index) => `${word(index)}/`);
    const logo = random.pick([answer(404), undefined]);
    const hasRedirects = random.chance(0.5);
    const page = (url) => {
      if (url.endsWith('.png') && logo) return logo;
      if (hasRedirects && !/\/$|png$/.test(url)) return movedTo(`${url}/`);
      return `You are at ${url} <img src="logo.png">${anchors(...names.map((name) => (hasRedirects ? name.slice(0, -1) : name)))}`;
    };
    return { start: '/loop/', page, paths: [], most: 600 };
  },

  'filters beside a value that looks random': (random) =>
    shop(random, (chosen, order) => query([...chosen, order, 'theme=summer-2024x'])),
};
