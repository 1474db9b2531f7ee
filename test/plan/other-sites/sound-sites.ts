import { answer, movedTo, typed } from '../../support/site.ts';
import { always, at, forwarded, GONE, HOME, otherwise, page, prose, themed, token } from './site-kit.ts';

const NOT_FOUND = themed('Page not found', '<h1>Page not found</h1>');
const LOG_IN = page('Portal', '<form><input name="user"><input type="password"></form>');
const article = (title, sentences = 40) => themed(title, `<h1>${title}</h1>${prose(title, sentences)}`);
const app = (title, head = '') => page(title, '<div id="root"></div><script src="/app.js"></script>', head);
/** The site answers 200 for missing pages, and has this one. */
const amidSoft404s = (path, shown) => otherwise(path, NOT_FOUND, { [path]: shown });
/** The site sends missing pages home, and has these. */
const amidHomeward = (path, pages) => otherwise(path, movedTo('/'), pages);
const gate = (path, gatePath, shown, query = () => '') =>
  at(path, { '*': ({ url }) => (url.split('?')[0] === gatePath ? shown : movedTo(gatePath + query(url), 302)) });
const wayBack = (url) => `?next=${encodeURIComponent(url)}`;

/** Written for this project: sound links that look like rotten ones. */
export const SOUND = {
  'an article about 404s': at('/blog/404', { '/blog/404': article('404 Not Found: what it means') }),
  'an article about 404s, amid soft ones': amidSoft404s('/blog/fix-404', article('Page not found: how to fix it')),
  'a short note about an error, amid soft 404s': amidSoft404s('/notes/gcc', article('gcc: command not found', 2)),
  'a German article about errors': amidSoft404s('/hilfe/fehler', article('Seite nicht gefunden? Das hilft')),
  'a Japanese article about errors': amidSoft404s('/faq/12', article('ファイルが見つかりません と出る場合', 3)),
  'a car called 404': always('/models/saloon', ({ url }) => themed('Club Peugeot 404', prose(url.length, 3))),
  'an app called 404 Media': always('/story/one', app('404 Media')),
  'short pages with one title and one hint': at('/hours', {
    '/hours': page('Library', "Can't find a book? Ask us. <h1>Hours</h1> Nine to five."),
    '*': page('Library', "Can't find a book? Ask us. <h1>Nothing here</h1>"),
  }),
  'a question whose slug is ignored': at('/questions/123/module-not-found', {
    '*': ({ url }) => (url.startsWith('/questions/123/') ? article('Module not found') : GONE),
  }),
  'an article about errors that ignores its query': at('/errors.php?lang=en', {
    '*': ({ url }) => (url.startsWith('/errors.php') ? article('Error 404') : GONE),
  }),
  'a shop that sells domains': at('/', {
    '/': themed(
      'Premium domains for sale',
      '<h1>Buy a domain</h1><a href="/name/tea.example">tea.example is for sale</a>',
    ),
  }),
  'a listing in that shop': at('/name/tea.example', {
    '/name/tea.example': themed('tea.example is for sale', '<h1>This domain is for sale</h1>'),
  }),
  'a shop that offers any name': at('/buy/tea.example', {
    '*': ({ url }) => themed(`${url.slice(5)} is for sale`, `<h1>Buy this domain: ${url.slice(5)}</h1>`),
  }),
  'an article about parking': amidSoft404s('/blog/parking', article('“This domain is for sale”: what parking is')),
  'an article that quotes a parking script': at('/', {
    '/': page('Notes', '<code>window.location.href="/lander"</code> is what parked names serve.'),
  }),
  'a car park': always('/', page('Parking in town', 'Parked cars must show a ticket. Permits are for sale here.')),
  'a house for sale': always('/', page('Domaine des Roses', 'This estate is for sale. Make an offer today.')),
  "a tutorial named as a server's page": at('/posts/nginx', { '/posts/nginx': article('Welcome to nginx!') }),
  "a web server's own wiki": at('/', { '/': article('Welcome to NGINX Wiki!') }),
  'a teaser, linked at its root': always('/', page('Coming soon', '<h1>Coming soon</h1>')),

  'a real move to a home page': at('/old-product', { '/old-product': movedTo('/'), '/': HOME }),
  'a project that moved to a host of its own': async (host) => {
    const target = await host({ '/': HOME });
    return `${await host({ '*': ({ url }) => (url.startsWith('/labs/tide/') ? movedTo(`${target}/`) : GONE) })}/labs/tide/`;
  },
  'a renamed site, linked at its root': forwarded('/', { '/': HOME }, () => '/', 301),
  'a renamed site that keeps its paths': forwarded(
    '/guide/start',
    { '/guide/start': article('Start') },
    (url) => url,
    301,
  ),
  'an index file on a site that sends all home': amidHomeward('/index.html', {}),
  "a language's home on such a site": amidHomeward('/en/', {}),
  'a real move on such a site': amidHomeward('/old', { '/old': movedTo('/new'), '/new': article('New') }),
  'a page that became part of the home page': amidHomeward('/pricing', { '/pricing': movedTo('/#pricing') }),
  'a short link to a home page': async (host) => {
    const [target, service] = [await host({ '/': HOME }), await host({ '/': HOME })];
    return `${await host({ '/x7Gq': movedTo(`${target}/`), '*': movedTo(`${service}/`) })}/x7Gq`;
  },
  'a DOI': async (host) => {
    const journal = await host({ '/article/5': article('Tides') });
    return `${await host({ '/10.1000/182': movedTo(`${journal}/article/5`, 302) })}/10.1000/182`;
  },
  'a slug that is corrected': at('/t/42/old-title', {
    '/t/42/new-title': article('New title'),
    '*': ({ url }) => (url.startsWith('/t/42/') ? movedTo('/t/42/new-title') : GONE),
  }),
  'the latest download': at('/download/latest', {
    '*': movedTo('/files/tool.zip', 302),
    '/files/tool.zip': typed('application/zip'),
  }),
  'a log-in before every page': gate('/wiki/plans', '/login', LOG_IN, wayBack),
  'a log-in on the home page': gate('/reports/q3', '/', LOG_IN),
  'a home page that is told the way back': gate('/boards/main', '/', HOME, wayBack),
  'a sign-on at another host': forwarded('/docs/plan', { '*': app('Sign in') }, () => '/'),
  'a consent wall at another host': forwarded(
    '/news/story',
    { '*': page('Privacy', 'We use cookies.') },
    () => '/collect',
  ),
  'an age check': gate('/beers/stout', '/', page('Brewery', 'Are you over 18? <button>Yes</button>')),
  'maintenance for an hour': gate('/shop/lamp', '/', page('Shop', 'We are down for maintenance.')),
  'an app under every path': always('/projects/7', app('Planner', '<link rel="canonical" href="/">')),
  'an app whose home page is prerendered': always(
    '/pricing',
    page(
      'Planner',
      `<div id="app">${prose('plans')}</div><script src="/a.js"></script>`,
      '<link rel="canonical" href="/">',
    ),
  ),
  'an app with a hidden error view': always(
    '/boards/main',
    page(
      'Boards',
      '<div id="app"><h1 v-if="missing">Page not found</h1>{{ board }}</div><script src="/a.js"></script>',
    ),
  ),
  'an app that moves the path behind a hash': otherwise('/maps/north', ({ url }) => movedTo(`/#!${url}`, 302)),
  'every page names the home page as canonical': always('/team/ann', ({ url }) =>
    themed('Trust', prose(url === '/team/ann' ? 'Ann' : 'the harbour'), '<link rel="canonical" href="/">'),
  ),
  'a page that sets a cookie first': at('/paper/one', {
    '*': ({ headers, url }) =>
      headers.cookie ? article(url) : movedTo(url, 302, { 'set-cookie': `seen=${token()}; Path=/` }),
  }),
  'a sign on a host that fails the made-up name': at('/old', { '/old': movedTo('/'), '/': HOME, '*': answer(500) }),
  'a one-page site under every path': always('/contact', page('Ann Lee', 'Ann Lee repairs violins. Call her.')),
  'an album that is coming soon': always('/music', page('The Tides', 'Our new album is coming soon, with ten songs.')),
};
