import { anchors, answer, movedTo, serve, typed } from './site.ts';

export const ACCOUNT = { user: 'ann', password: 'plum tree&77é' };
export const SESSION = 'k9x2m4p8q1';
export const FIELDS = '<input type=hidden name=token value=t1><input name=log><input type=password name=pwd>';
export const formPage = (form = `<form method=post action=/session>${FIELDS}<button>Log in</button></form>`) =>
  typed('text/html; charset=utf-8', form, { 'set-cookie': 'pre=1; Path=/' });

export const isMember = ({ headers }) => Boolean(headers.cookie?.includes(`sid=${SESSION}`));
export const forMembers = (html) => (request) => (isMember(request) ? html : movedTo('/login', 302));
export const bodyOf = async (request) => Buffer.concat(await request.toArray()).toString();
export const LET_IN = movedTo('/', 303, { 'set-cookie': `sid=${SESSION}; Path=/` });

/** A site with a public home page, and more for members. `sent` has the fields of each form that it got. */
export async function membersSite(pages = {}, { refusal = formPage() as object | string, ...options } = {}) {
  const sent = [];
  const site = await serve(
    {
      '/': (request) => (isMember(request) ? `Welcome <b>back</b> ${anchors('/rota', '/logout')}` : anchors('/login')),
      '/login': formPage(),
      '/rota': forMembers(`${anchors('/gone', `/me?sid=${SESSION}`)} ${ACCOUNT.password}`),
      [`/me?sid=${SESSION}`]: forMembers('Your page'),
      '/robots.txt': typed('text/plain', 'User-agent: *\nDisallow: /login\nDisallow: /session'),
      async '/session'(request) {
        if (request.method !== 'POST') return answer(405);
        const fields = Object.fromEntries(new URLSearchParams(await bodyOf(request)));
        sent.push(fields);
        const isRight = fields.token === 't1' && fields.log === ACCOUNT.user && fields.pwd === ACCOUNT.password;
        return isRight && request.headers.cookie?.includes('pre=1') ? LET_IN : refusal;
      },
      ...pages,
    },
    options,
  );
  return Object.assign(site, { sent, posts: () => site.log.filter(({ method }) => method === 'POST') });
}
