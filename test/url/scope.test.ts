import { expect, test } from 'vitest';
import { parseSettings } from '../../shared/settings/settings.ts';
import { Scope } from '../../shared/url/scope.ts';

test.each(['a.test', 'www.a.test'])('the site of %s includes its www. twin, and no other subdomain or port', (host) => {
  const scope = new Scope({ loggedIn: false, settings: parseSettings({ urls: [host] }).settings }, [host]);
  const hosts = ['a.test', 'www.a.test', 'docs.a.test', 'www2.a.test', 'www.a.test:8443'];
  expect(hosts.filter((name) => scope.isSite(`https://${name}/`))).toEqual(['a.test', 'www.a.test']);
});
