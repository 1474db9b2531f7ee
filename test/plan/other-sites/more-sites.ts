import { encode } from '../../read/encodings.ts';
import { movedTo } from '../../support/site.ts';
import {
  always,
  at,
  forwarded,
  GONE,
  HOME,
  inCharset,
  oneOf,
  otherwise,
  page,
  prose,
  themed,
  token,
} from './site-kit.ts';

const MENU = '<div class="top"><a href="/">Home</a> | <a href="/shop">Shop</a> | Call 555 0100, Monday to Friday</div>';

export const MORE_ROTTEN = {
  "a registrar's expiry notice": always('/portfolio', ({ headers }) =>
    page(
      headers.host,
      '<h2>This domain registration has expired.</h2><p>Are you the owner? Renew it in your account.</p>',
    ),
  ),
  'a Dutch hoster that holds the name': always(
    '/',
    page('Gereserveerd', '<h1>Deze domeinnaam is geregistreerd door een klant</h1>'),
  ),
  'a site builder whose customer has left': always(
    '/menu',
    page(
      'Website Expired',
      '<h1>Website Expired</h1><p>This account has expired. If you are the site owner, click below to login.</p>',
    ),
  ),
  'a shop without marked menus': otherwise('/catalog/lamp.html', () =>
    page(
      'Lights Ltd',
      `${MENU}<h1>Whoops, our bad...</h1><p>The page you requested was not found.</p><p>Made in 0.0${token().replace(/\D/g, '')} s</p>`,
    ),
  ),
  'a wiki that offers to create the topic': at('/doku.php?id=howto:vpn', {
    '*': ({ url }) => {
      const id = url.split('id=')[1];
      return id ? themed(`${id} [Wiki]`, '<h1>This topic does not exist yet</h1><p>You may create it.</p>') : GONE;
    },
  }),
  'not found in windows-1251': otherwise(
    '/novosti/5.html',
    inCharset('windows-1251', encode(page('Завод', `${MENU}<h1>Ошибка 404</h1> Такой страницы нет`), 'windows-1251')),
  ),
  'an error page with the latest posts': otherwise('/essays/on-tides', () =>
    themed('Essays', `<h1>404</h1><p>Nothing lives here. Try this:</p>${prose(oneOf('bees', 'rivers', 'clocks'), 8)}`),
  ),
  "every path goes to a portal's home, in two steps": at('/dept/history/staff', {
    '/': movedTo('/web/guest/home', 302),
    '/web/guest/home': HOME,
    '*': movedTo('/', 302),
  }),
  'a page that goes home after five seconds': otherwise(
    '/club/results.htm',
    page(
      'Moved',
      'Our site has been rebuilt. You are being taken to the home page.',
      '<meta http-equiv="refresh" content="5; url=/">',
    ),
  ),
  'a closed service that sends all to a farewell': forwarded(
    '/u/ann/photos',
    { '/blog/goodbye': themed('Goodbye', prose('our journey')) },
    () => '/blog/goodbye',
    301,
  ),
};

export const MORE_SOUND = {
  'a status code in a reference, amid soft 404s': otherwise('/status/404', themed('Not found', 'Not found'), {
    '/status/404': themed('404 Not Found - HTTP', prose('the code')),
  }),
  'a lost and found office': always('/lost-property', ({ url }) =>
    themed('Transit', `<h1>Item not found?</h1>${prose(url.includes('lost') ? 'umbrellas' : 'buses', 4)}`),
  ),
  'a band called Not Found': always(
    '/',
    page('Not Found', '<h1>Not Found</h1><p>A trio from Leeds. New single out now.</p><a href="/#tour">Tour</a>'),
  ),
  "a registrar's home page": at('/', {
    '/': page(
      'Names',
      '<h1>Is the domain taken?</h1><p>We can buy this domain for you.</p><a href="/pricing">Prices</a>',
    ),
  }),
  'a profile whose tab is ignored': at('/ann/about', {
    '*': ({ url }) => (url === '/ann' ? themed('Ann', prose('Ann')) : url.startsWith('/ann/') ? movedTo('/ann') : GONE),
  }),
  'a vanity host for one campaign': forwarded('/', { '/campaigns/tide': HOME }, () => '/campaigns/tide', 301),
  'a removed video beside one that plays': at('/watch?v=abc', {
    '*': ({ url }) => themed(url.includes('abc') ? 'Tides' : 'Video not found', 'Player'),
  }),
  'an invitation that opens an app': at('/invite/k3j', {
    '*': ({ url }) => (url.startsWith('/?') ? HOME : movedTo(`/?ref=${url.split('/').at(-1)}`, 302)),
  }),
  'a choice of country before all pages': at('/p/kettle', {
    '/': page('Acme', '<h1>Bitte wählen Sie Ihr Land</h1><a href="/de/">Deutschland</a>'),
    '*': movedTo('/', 302),
  }),
  'a moved manual whose folder leads to its start': at('/v1/index.html', {
    '/v1/index.html': movedTo('/docs/'),
    '/docs/': HOME,
    '/': HOME,
    '*': movedTo('/'),
  }),
};

export const LAST_ROTTEN = {
  'a marketplace page on the domain itself': always('/', ({ headers }) =>
    page(
      `${headers.host} is for sale`,
      '<h1>Get this domain</h1><p>Pay in 12 instalments.</p><a href="/terms">Terms</a><form><input name="offer"></form>',
    ),
  ),
  'a free parking page': always(
    '/links.html',
    page(
      '',
      '<p>This Web page is parked FREE, courtesy of a registrar.</p><a href="https://registrar.invalid/">Get your own</a>',
    ),
  ),
  'an Italian domain for sale': always(
    '/chi-siamo',
    page('Dominio in vendita', '<h1>Il dominio è in vendita</h1><p>Contattaci per un’offerta.</p>'),
  ),
  'a university that sends all to its new host': forwarded(
    '/~lee/papers.html',
    { '/': movedTo('/en/'), '/en/': HOME },
    () => '/',
    301,
  ),
  'a shop that sends a sold-out product home': otherwise('/products/blue-mug?variant=12', movedTo('/', 302)),
  'a static host that sends all to its error file': otherwise('/guide/setup/', movedTo('/404.html', 302), {
    '/404.html': themed('Lost?', 'Try the menu.'),
  }),
  'not found in Portuguese': otherwise('/noticia/eleicoes', themed('Jornal', '<h1>Ops! Página não encontrada</h1>')),
  'not found in Chinese': otherwise(
    '/news/2018.html',
    page('提示', '<div>抱歉，您访问的页面不存在</div><a href="/">返回首页</a>'),
  ),
  "a newspaper's apology": otherwise(
    '/2012/03/01/world/story.html',
    themed('The Courier', '<h1>We’re sorry, we seem to have lost this page</h1><p>Try a search.</p>'),
  ),
  'a forum whose thread is gone': at('/viewtopic.php?t=912', {
    '*': ({ url }) =>
      url.startsWith('/viewtopic.php') ? themed('Forum - Information', 'The requested topic does not exist.') : GONE,
  }),
};

export const LAST_SOUND = {
  'a bug report about a missing file': otherwise('/issues/88', themed('Page not found', 'Page not found'), {
    '/issues/88': themed('File not found on start · Issue 88', prose('the bug', 5)),
  }),
  'a film with such a title': at('/title/tt1', { '/title/tt1': themed('404 (2011)', '<h1>404</h1>A thriller.') }),
  'advice on selling a domain': always('/guides/selling', ({ url }) =>
    themed(url.includes('selling') ? 'Is your domain for sale?' : 'Guides', prose('selling')),
  ),
  'an auction of a domain, on a site that sends the rest home': otherwise('/lot/tea-example', movedTo('/'), {
    '/lot/tea-example': themed('Lot 7', '<h1>This domain is for sale</h1>'),
  }),
  'a blog that moved from a folder to a host': async (host) => {
    const target = await host({ '/': HOME });
    return `${await host({ '/': HOME, '/blog': movedTo(`${target}/`), '*': movedTo('/') })}/blog`;
  },
  'an about page that was merged into the home page': at('/about.html', { '/about.html': movedTo('/'), '/': HOME }),
  'a home page that picks a language': at('/', { '/de-ch/': HOME, '*': movedTo('/de-ch/', 302) }),
  'a paywall that is told the way back': at('/story/tides', {
    '*': ({ url }) =>
      url.startsWith('/subscribe') ? themed('Subscribe', 'Read on for $1') : movedTo(`/subscribe?return=${url}`, 302),
  }),
  'a home page with a campaign tag': at('/?utm_source=letter', { '/': HOME, '*': movedTo('/') }),
  'a package whose readme tells of errors': at('/package/not-found', {
    '*': ({ url }) =>
      themed(
        `${url.slice(9)} - Registry`,
        url.endsWith('found') ? 'Sends a 404 Not Found reply.' : 'Package not found',
      ),
  }),
};
