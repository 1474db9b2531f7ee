import { gzipSync } from 'node:zlib';
import { encode } from '../../read/encodings.ts';
import { movedTo, typed } from '../../support/site.ts';
import { always, at, forwarded, HOME, inCharset, oneOf, otherwise, page, prose, themed, token } from './site-kit.ts';

const FOR_SALE = page('This domain is for sale', '<h1>This domain is for sale</h1><p>Make an offer today.</p>');
const says = (title, text) => themed(title, `<h1>${text}</h1>`);

/** Written for this project, after the ways of parking services, content systems and moved sites. */
export const ROTTEN = {
  'a for-sale page under every path': always('/blog/events', FOR_SALE),
  'a for-sale page, linked at its root': always('/', FOR_SALE),
  "a registrar's page at the root alone": at('/', {
    '/': page('Domain geparkt', '<h1>Diese Domain steht zum Verkauf</h1><a href="/impressum">Impressum</a>'),
  }),
  'a script that leaves for a lander': always(
    '/papers/2011',
    '<!DOCTYPE html><html><head><script>window.onload=function(){window.location.href="/lander"}</script></head></html>',
  ),
  'an empty page with an advertising key': always(
    '/',
    () => `<html data-adblockkey="${token()}"><body><div id="target"></div><script src="/${token()}.js"></script>`,
  ),
  'parking in a frame': always(
    '/shop/',
    '<html><frameset><frame src="//sedoparking.com/frmpark/a/b"></frameset></html>',
  ),
  'parking with changing searches': always('/recipes/pie.html', ({ headers }) =>
    page(
      `${headers.host} - This website is for sale! - Resources and Information.`,
      `<h2>Related searches</h2><a href="/search?q=${token()}">${oneOf('Loans', 'Flights', 'Hotels')}</a>`,
    ),
  ),
  "a broker's listing, from a deep link": forwarded(
    '/about/history',
    { '/profile?d=lapsed': themed('Lapsed.example is for sale | Broker', prose('payment plans')) },
    () => '/profile?d=lapsed',
  ),
  "a broker's listing with a token, from the root": forwarded(
    '/',
    { '*': themed('Broker', '<h1>Ce nom de domaine est à vendre</h1>') },
    () => `/vente?t=${token()}`,
  ),
  'parking on a host that keeps the path': forwarded('/blog/events', { '*': FOR_SALE }, (url) => url),
  'an expired domain': always('/docs/', page('Expired', 'This domain has expired. If you own it, renew it now.')),
  'a domain for sale in Japanese': always('/', page('お知らせ', '<p>このドメインは販売中です。</p>')),
  'a domain for sale in Russian': always('/stati/12', page('Домен продаётся', '<p>Свяжитесь с нами</p>')),
  'a suspended account': at('/gallery', {
    '*': movedTo('/cgi-sys/suspendedpage.cgi', 302),
    '/cgi-sys/suspendedpage.cgi': page('Account Suspended', 'This Account has been suspended.'),
  }),
  "a web server's default page": at('/', { '/': page('Welcome to nginx!', '<h1>Welcome to nginx!</h1>') }),
  'a teaser in the place of every page': always('/products/kettle', page('Coming soon', '<h1>Coming soon</h1>')),

  'every path goes home': otherwise('/reports/2014', movedTo('/')),
  'every path goes home for now': otherwise('/news/item.html', movedTo('/', 302)),
  "every path goes to a language's home": otherwise('/a/b', movedTo('/en-gb/', 302), { '/en-gb/': HOME }),
  'every path goes to an index file': otherwise('/staff.php', movedTo('/index.php'), { '/index.php': HOME }),
  'every path goes home with a tag': otherwise('/offer', () => movedTo(`/?utm_source=${token()}`), {
    '*': ({ url }) => (url.startsWith('/?') ? HOME : movedTo(`/?utm_source=${token()}`)),
  }),
  'a lost document goes home': otherwise('/files/report.pdf', movedTo('/')),
  'a lost folder goes home': otherwise('/projects/tide/', movedTo('/')),
  'a lost article number goes home': at('/index.php?id=481', {
    '/': HOME,
    '*': ({ url }) => (url.startsWith('/index.php?') ? movedTo('/') : { status: 404, body: '' }),
  }),
  'every post goes to the blog': otherwise('/blog/2014/05/launch', movedTo('/blog/'), { '/blog/': HOME }),
  "every path goes to the buyer's home": forwarded('/products/pump', { '/': HOME }, () => '/', 301),
  "every path goes to the buyer's welcome": forwarded(
    '/manuals/p3',
    { '/welcome-acme': HOME },
    () => '/welcome-acme',
    301,
  ),
  'every path refreshes home': otherwise('/old.htm', '<meta http-equiv="refresh" content="0; url=/">'),
  'every path shows the home page': always(
    '/events/fair',
    themed('Harbour Trust', prose('the harbour'), '<link rel="canonical" href="/">'),
  ),
  'a short link to a path that goes home': async (host) => {
    const target = await host({ '/': HOME, '*': movedTo('/') });
    return `${await host({ '/x7Gq': movedTo(`${target}/campaign/spring`) })}/x7Gq`;
  },
  'a new host that keeps the path and then goes home': forwarded(
    '/a/talk',
    { '/': HOME, '*': movedTo('/') },
    (url) => url,
    301,
  ),

  'a theme that says not found': otherwise(
    '/2019/hello/',
    says('Page not found – Trust', 'Oops! That page can’t be found.'),
  ),
  'not found under the usual title': otherwise('/jobs/clerk', says('Trust', 'Sorry, this page does not exist.')),
  'not found, with the path and a request id': otherwise('/a/b-c', ({ url }) =>
    says('Trust', `${url} was not found. Reference ${token()}`),
  ),
  'not found, with changing suggestions': otherwise('/p/red-shoe', () =>
    themed('Shop', `<h1>Product not found</h1><a href="/p/${token()}">${oneOf('Blue hat', 'Green scarf', 'Belt')}</a>`),
  ),
  'not found, long and packed': otherwise(
    '/story/one',
    typed('text/html', gzipSync(themed('404 | Daily', prose('the news', 3000))), { 'content-encoding': 'gzip' }),
  ),
  'a document that is an error page': otherwise('/files/form.pdf', says('File not found', 'File not found')),
  'an error page that is told the path': at('/Pages/Old.aspx', {
    '*': ({ url }) =>
      url.startsWith('/Error.aspx')
        ? says('Council', 'Something is amiss')
        : movedTo(`/Error.aspx?aspxerrorpath=${url}`, 302),
  }),
  'a redirect to an error page of any name': otherwise('/shop/item', movedTo('/hoppla', 302), {
    '/hoppla': says('Seite nicht gefunden', 'Hoppla'),
  }),
  'a missing article number': at('/article.php?id=77', {
    '*': ({ url }) =>
      url.startsWith('/article.php') ? says('Gazette', 'Article not found') : { status: 404, body: '' },
  }),
  'not found in French': otherwise('/actualites/x', says('Mairie', 'Cette page n’existe pas')),
  'not found in Spanish': otherwise('/noticias/x', says('Página no encontrada', 'Lo sentimos')),
  'not found in Turkish': otherwise('/haber/x', says('Sayfa bulunamadı', 'Üzgünüz')),
  'not found in Swedish': otherwise('/nyheter/x', says('Kommunen', 'Sidan kunde inte hittas')),
  'not found in Korean': otherwise('/board/x', says('안내', '페이지를 찾을 수 없습니다')),
  'not found in Shift JIS': otherwise(
    '/info/x.html',
    inCharset('shift_jis', encode(page('ページが見つかりません', 'トップへ'), 'shift_jis')),
  ),
  "not found in Welsh, by its theme's class": otherwise(
    '/newyddion/x',
    '<title>Cyngor</title><body class="error404 wp-theme"><h1>Heb ganfod y dudalen</h1>',
  ),
};
