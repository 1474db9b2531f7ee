import { describe, expect, test } from 'vitest';
import { countStoredWords, findStoredLinks, findStoredPage, findStoredWords, localFolder } from '../../shared/index.ts';
import { hasNoBrowser, renderedCensus, routedApp, shell } from '../support/app.ts';
import { runCommand } from '../support/command.ts';
import { anchors, answer, movedTo, serve, typed } from '../support/site.ts';
import { askedFor, tagged } from '../support/validating.ts';

const later = (milliseconds, page) => () => new Promise((resolve) => setTimeout(resolve, milliseconds, page));
const places = (rows) => rows.map(({ type = 'suspected', url, page }) => `${type} ${url} on ${page}`).sort();

describe.skipIf(hasNoBrowser)('pages in a browser', { timeout: 180_000 }, () => {
  test('a page that is unchanged since the baseline is rendered again', async () => {
    const app = tagged(shell(`fetch('/text').then((reply) => reply.text()).then((text) => (app.textContent = text))`));
    const site = await serve({ '/': anchors('/app'), '/app': app, '/text': typed('text/plain', 'net') });
    const first = await renderedCensus(site);
    site.pages['/text'] = typed('text/plain', 'net net');
    const { report } = await renderedCensus(site, {}, { baseline: first.folder });
    expect([report.words, report.unchanged, askedFor(site, '/app')]).toEqual([{ net: 2 }, 0, ['GET', 'GET']]);
  });

  test('links, anchors and words are those of the settled document, and the archive has both', async () => {
    const served = shell(`fetch('/menu.json').then((reply) => reply.json()).then((paths) => {
      app.innerHTML = '<h1 id="made">net 网络</h1><noscript><a href="/unseen">net</a></noscript>' +
        paths.map((path) => '<a href="' + path + '">go</a>').join(' ') + '<img src="/gone.png" onerror="this.remove()">';
      const host = app.appendChild(document.createElement('p'));
      host.innerHTML = '<i slot="used">net</i><i slot="unused">net</i>';
      host.attachShadow({ mode: 'closed' }).innerHTML = '<slot name="used"></slot> <a href="/in-shadow">go</a>';
    });`);
    const site = await serve({
      '/': served,
      '/menu.json': later(700, typed('application/json', '["/plain", "#made", "#unmade"]')),
      '/plain': anchors('/#made'),
    });
    const { report, problems, row, folder, warc } = await renderedCensus(site, { words: ['net', '网络'] });
    expect(places(problems)).toEqual(['dead /gone.png on /', 'dead /in-shadow on /', 'fragment /#unmade on /']);
    expect([report.words, report.gaps]).toEqual([{ net: 2, 网络: 1 }, []]);
    expect([row('/').rendered, row('/plain').rendered, row('/menu.json')]).toEqual([true, undefined, undefined]);

    expect(String((await findStoredPage(localFolder(folder), `${site.origin}/`)).body)).toBe(served);
    expect((await countStoredWords(localFolder(folder), ['net'])).words[0].count).toBe(2);
    expect(
      warc()
        .match(/WARC-Type: \w+/g)
        .sort(),
    ).toEqual(['conversion', 'response', 'response'].map((type) => `WARC-Type: ${type}`));
    expect((await runCommand(['page', folder, '/', '--rendered'])).stdout).toContain('<h1 id="made">net 网络</h1>');
  });

  test('the files of a page stay where they were when its router changes the address', async () => {
    const site = await serve({
      '/': '<link rel="icon" href="icon.png"><body><script src="./app.js"></script>',
      '/icon.png': typed('image/png'),
      '/app.js': typed(
        'text/javascript',
        `history.replaceState(null, '', '/en/start'); document.body.innerHTML += '<a href="gone">net</a>';`,
      ),
    });
    const { dead, folder } = await renderedCensus(site);
    const { to } = await findStoredLinks(localFolder(folder), '/');
    expect(dead).toEqual(['/en/gone']);
    expect(to.map(({ url }) => url.replace(site.origin, ''))).toEqual(['/icon.png', '/app.js', '/en/gone']);
  });

  test('a page is waited for until it has settled, and no longer', async () => {
    const pages = {
      '/timer': shell(`app.innerHTML = '<a href="/">Home</a>'; setTimeout(() => app.append(' net'), 1500);`),
      '/interval': shell(
        `let ticks = 0; setInterval(() => { if (++ticks === 4) app.innerHTML = '<a href="/">net</a>'; }, 400);`,
      ),
      '/worker': shell(
        `new Worker('/worker.js').onmessage = ({ data }) => { app.innerHTML = '<a href="/">' + data + '</a>'; };`,
      ),
      '/clock': shell(
        `(function tick() { app.innerHTML = '<a href="/">net</a> ' + Date.now(); setTimeout(tick, 50); })();`,
      ),
      '/poll': shell(`app.innerHTML = '<a href="/">net</a>'; setInterval(() => fetch('/word?t=' + Date.now()), 40);`),
      '/dialog': shell(`alert('hello'); open('/popup'); app.textContent = 'net';`),
      '/reload': shell(
        `if (sessionStorage.seen) app.textContent = 'net'; else { sessionStorage.seen = 1; location.reload(); }`,
      ),
    };
    const site = await serve({
      ...pages,
      '/': anchors(...Object.keys(pages)),
      '/worker.js': typed('text/javascript', `fetch('/word').then((reply) => reply.text()).then(postMessage)`),
      '*': typed('text/plain', 'net'),
    });
    const { row, report } = await renderedCensus(site);
    for (const path of Object.keys(pages)) expect([path, row(path).words]).toEqual([path, { net: 1 }]);
    expect(report.gaps).toEqual([]);
    expect(site.log.filter(({ path }) => /^\/(word\?|popup)/.test(path))).toHaveLength(1);
  });

  test('routes are pages, also where an ordinary page links to them', async () => {
    const site = await serve({
      '/': anchors('/app#/hidden', '/app/#/retired', '/plain#/slide'),
      '/plain': anchors('#/slide'),
      '/app': movedTo('/app/'),
      '/app/': routedApp({
        '/': anchors('#/', '#!', '#/guide?id=top', '#/guide?id=end', '#!/old'),
        '/guide?id=top': `<h2 id="own">net</h2>${anchors('#own', '/manual.zip', '#/nowhere')}`,
        '!/old': 'An old net',
        '/hidden': 'A hidden net',
        '*': 'No page is at $',
      }),
    });
    const { urls, problems, rows, report, folder } = await renderedCensus(site);
    expect(urls.flatMap(({ url, rendered }) => (rendered ? url : [])).sort()).toEqual(
      ['', '#!/old', '#/guide', '#/hidden', '#/nowhere', '#/retired'].map((route) => `/app/${route}`),
    );
    expect(places([...problems, ...rows('suspected.jsonl')])).toEqual([
      'dead /manual.zip on /app/#/guide',
      'suspected /app/#/nowhere on /app/#/guide',
      'suspected /app/#/retired on /',
    ]);
    expect([report.words.net, report.kinds.html, site.requestsFor('/app/').length]).toEqual([3, 8, 1]);
    expect((await runCommand(['page', folder, '/app/#/hidden', '--rendered'])).stdout).toContain('"app">A hidden net');
    const { from, to } = await findStoredLinks(localFolder(folder), '/app/#/guide?id=top');
    expect([from, to.map(({ url }) => url)].map((list) => list.map((url) => url.slice(site.origin.length)))).toEqual([
      ['/app/'],
      ['/manual.zip', '/app/#/nowhere'],
    ]);
    const { where } = await findStoredWords(localFolder(folder), ['hidden']);
    expect(where).toMatchObject([{ url: `${site.origin}/app/#/hidden`, snippet: 'A hidden net' }]);
  });

  test('the route that a router sends missing ones to is not suspected', async () => {
    const site = await serve({
      '/': shell(`if (location.hash !== '#/start') history.replaceState(null, '', '#/start');
        app.innerHTML = '${anchors('#/start')} <a href="#/gone">old</a>';`),
    });
    const { row } = await renderedCensus(site);
    expect([row('/#/gone').suspected, row('/#/start').suspected]).toEqual([true, undefined]);
  });

  test('a script that sends the visitor on is a link', async () => {
    const site = await serve({ '/': shell(`location.replace('/next?a=1&b=2')`), '/next?a=1&b=2': 'net' });
    const { report, row } = await renderedCensus(site);
    expect([report.words.net, row('/next?a=1&b=2').foundOn, site.requestsFor('/next?a=1&b=2').length]).toEqual([
      1,
      '/',
      1,
    ]);
  });

  test('a page that stays empty after a failure is unsure, and its missing script is dead', async () => {
    const pages = {
      '/no-script': '<p>Loading</p><script src="/gone.js"></script>',
      '/socket': shell(`new WebSocket('ws://' + location.host)`),
      '/throws': shell('missing();'),
    };
    const site = await serve({
      ...pages,
      '/': anchors(...Object.keys(pages), '/partial', '/canvas'),
      '/partial': shell(`app.innerHTML = '<a href="/">Home</a>'; fetch('/broken');`),
      '/canvas': shell(''),
      '/broken': answer(501),
    });
    const { having, dead, report } = await renderedCensus(site);
    expect([having('unsure'), dead]).toEqual([Object.keys(pages).sort(), ['/gone.js']]);
    expect(report.gaps.map(({ reason, count }) => [reason, count])).toEqual([
      ['still-empty', 3],
      ['partly-rendered', 1],
    ]);
  });

  test('a menu around content that did not come is a gap, and a short page with failed analytics is none', async () => {
    const other = await serve({
      '/track.js': typed(
        'text/javascript',
        `fetch(document.currentScript.src, { method: 'POST' }); new WebSocket('ws://' + location.host);`,
      ),
      // It fails as a 503 does, but is not tried again.
      '*': answer(501),
    });
    const menu = `app.innerHTML = '<nav><a href="/">Home</a></nav><main id="view"></main>';`;
    const failing = (text) => `fetch('${other.origin}/items').catch(() => { view.textContent = '${text}'; })`;
    const card = '<h1>Ann Smith, architect</h1>';
    const unseen = {
      '/api': shell(menu + failing('Tietoja ei voitu ladata')),
      '/wordy': shell(menu + failing('We are sorry, but the list could not be shown. Do come back later on.')),
      '/socket': shell(`${menu} new WebSocket('ws://' + location.host)`),
      '/stream': `<nav>${anchors('/')}</nav>${shell(`new EventSource('/events')`)}`,
      '/list': `${card}<div></div><script>fetch('${other.origin}/items')</script>`,
    };
    const whole = {
      '/tracked': `${card}<script src="${other.origin}/track.js"></script>`,
      '/self-tracked': `${card}<script>fetch('/event', { method: 'POST' })</script>`,
      '/tracker-down': `<nav>${anchors('/')}</nav>${card}<script src="${other.origin}/down.js"></script>`,
    };
    const judge = async (pages) => {
      const site = await serve({ ...pages, '/': anchors(...Object.keys(pages)) });
      const { report, having } = await renderedCensus(site, { external: false });
      return [having('unsure'), report.gaps.map(({ reason, count }) => [reason, count])];
    };
    expect(await Promise.all([judge(unseen), judge(whole)])).toEqual([
      [[], [['partly-rendered', 5]]],
      [[], []],
    ]);
  });

  test('`always` renders a page that has words, in its own charset', async () => {
    const html = `<meta charset="gbk">${'word '.repeat(20)}\xcd\xf8\xc2\xe7<script>document.write(' net')</script>`;
    const site = await serve({ '/': typed('text/html', Buffer.from(html, 'latin1')) });
    const words = ['net', '网络'];
    expect((await renderedCensus(site, { words })).report.words).toEqual({ net: 0, 网络: 1 });
    expect((await renderedCensus(site, { words, render: 'always' })).report.words).toEqual({ net: 1, 网络: 1 });
  });
});
