import { movedTo } from '../../support/site.ts';
import { always, at, GONE, HOME, otherwise, page, prose, themed } from './site-kit.ts';

const PATH = '/reports/wetland-bird-survey';
const SCRIPT = '<script src="/a.js"></script>';
const OOPS = themed('Lahti', '<h1>Hups!</h1><p>Kokeile hakua tai palaa etusivulle.</p>');

/** No phrase tells of these. */
export const WORDLESS_ROTTEN = {
  'an error page in unknown words': otherwise(PATH, OOPS),
  'such a page that repeats the path': otherwise(PATH, ({ url }) => themed('Lahti', `Hups! ${url} Kokeile hakua.`)),
  'a new owner with one page for all paths': always(PATH, themed('Slots', prose('jackpots'), SCRIPT)),
  'the home page in the place of a document': always('/files/annual-accounts.pdf', HOME),
  'every path goes to the search': otherwise(PATH, movedTo('/arama', 302), { '/arama': themed('Arama', 'Ara') }),
};

export const WORDLESS_SOUND = {
  'a page in another language than its path': otherwise(PATH, OOPS, { [PATH]: themed('Lahti', 'Linnut on laskettu.') }),
  'a picture without words of its own': always(PATH, ({ url }) =>
    themed('Gallery', `Enjoy <img src="/${url === PATH ? 'heron' : 'blank'}.jpg">`),
  ),
  'a check for robots': always(PATH, page('Hetki', prose('the wait', 3), SCRIPT)),
  'a consent form in unknown words': always(PATH, themed('Lehti', 'Evästeet <form method="post"></form>')),
  'an age check in unknown words': otherwise(PATH, movedTo('/portti', 302), {
    '/portti': page('Panimo', 'Oletko täysi-ikäinen? <a href="/sisaan">Kyllä</a>'),
  }),
  "a members' page that offers the log-in": otherwise(PATH, movedTo('/jasenet', 302), {
    '/jasenet': themed('Seura', 'Vain jäsenille. <a href="/login">Kirjaudu</a>'),
  }),
  'an app under a standing text': always(PATH, themed('Atlas', `${prose('maps', 3)}<div id="viewer"></div>`, SCRIPT)),
  'a viewer whose frame is told the path': always(PATH, ({ url }) =>
    themed('Viewer', `Zoom or print. <iframe src="/view${url}"></iframe>`),
  ),
  'a shell with a menu': always(PATH, themed('Maps', '<div></div>Ladataan', SCRIPT)),
  'a page that scripts fill by its query': always(
    '/shop/garden/item.html?id=5',
    themed('Kauppa', prose('us', 3), SCRIPT),
  ),
  'a page whose own part comes after all that is read': always(PATH, ({ url }) =>
    themed('Lahti', `Valikko <!-- ${'x'.repeat(300_000)} --> ${url === PATH ? 'Linnut' : 'Hups'}`),
  ),
  'a site of one page with such a section': always(PATH, themed('Lahti', '<h2 id="birds">Linnut</h2>')),
  "a person's page that ignores what follows": at('/people/annika/old-photos', {
    '*': ({ url }) => (url.startsWith('/people/annika/') ? themed('Annika', 'Violins') : GONE),
  }),
};
