import { HostList } from './host-list.ts';

it.each([
  ['Site.test', 'site.test', 8443, true],
  ['site.test', 'www.site.test', 443, false],
  ['site.test', 'site.test.other.test', 443, false],
  ['site.test:443', 'site.test', 443, true],
  ['site.test:443', 'site.test', 22, false],
  ['*.site.test', 'a.b.site.test', 443, true],
  ['*.site.test', 'site.test', 443, false],
  ['*.site.test', 'othersite.test', 443, false],
  ['例子.test', 'xn--fsqu00a.test', 443, true],
  ['*', 'any.test', 443, true],
])('with %s, takes %s on port %d: %s', (entry, hostname, port, allowed) => {
  expect(new HostList([entry]).allows(hostname, port)).toBe(allowed);
});
