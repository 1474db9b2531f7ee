import { typed } from '../../support/site.ts';

export const archive = true;
export const png = (body: string | Buffer, headers = {}) => typed('image/png', body, headers);
export const css = (body) => typed('text/css', body);
export const images = (...urls) => `Pictures ${urls.map((url) => `<img alt="" src="${url}">`).join('')}`;
export const gets = (site, path) => site.requestsFor(path).filter(({ method }) => method === 'GET');
export const times = (text, part) => text.split(part).length - 1;
