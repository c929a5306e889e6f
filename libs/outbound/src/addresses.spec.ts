import { isPublicAddress } from './addresses.ts';
import { AllowList } from './allow-list.ts';

describe('isPublicAddress', () => {
  it.each(['1.1.1.1', '172.32.0.1', '100.128.0.1', '2606:4700::1111', '64:ff9b::101:101'])(
    'accepts %s',
    (address) => expect(isPublicAddress(address)).toBe(true),
  );

  it.each([
    '0.0.0.0',
    '0.1.2.3',
    '127.0.0.1',
    '127.9.9.9',
    '10.0.0.1',
    '172.16.0.1',
    '192.168.1.1',
    '169.254.1.1',
    '100.64.0.1',
    '198.18.0.1',
    '192.0.0.1',
    '224.0.0.1',
    '255.255.255.255',
    '::',
    '::1',
    'fe80::1',
    'fe80::1%eth0',
    'fc00::1',
    'fd00::1',
    'fec0::1',
    'ff02::1',
    '::ffff:127.0.0.1',
    '::ffff:a00:1',
    '::7f00:1',
    '64:ff9b::a00:1',
    '64:ff9b:1::1',
    '2002:7f00:1::',
    '2001::1',
    '2001:db8::1',
    'not an address',
  ])('refuses %s', (address) => expect(isPublicAddress(address)).toBe(false));
});

describe('AllowList', () => {
  const list = new AllowList([' Wiki.Internal', '10.0.0.5:80', '::1', '[fd00::2]:8443']);

  it.each([
    ['https://wiki.internal:9000/', true],
    ['http://10.0.0.5/', true],
    ['http://[::1]:3000/', true],
    ['https://[fd00:0::2]:8443/', true],
    ['https://10.0.0.5/', false],
    ['http://sub.wiki.internal/', false],
    ['http://wiki.internal@10.0.0.6/', false],
  ])('%s is listed: %s', (url, listed) => expect(list.has(new URL(url))).toBe(listed));

  it.each(['http://wiki', '10.0.0.0/8', '*.internal', 'wiki:99999', ''])(
    'names the setting for the bad entry "%s"',
    (entry) => expect(() => new AllowList([entry])).toThrow(`ROOKERY_ALLOW_HOSTS holds "${entry}"`),
  );
});
