import * as fc from 'fast-check';
import { namedIn } from './naming.ts';

it.each([
  ['See https://a.example/x?q=1.', 'https://a.example/x?q=1'],
  ['(see a.example/x), then', 'https://a.example/x'],
  ['http://A.example/x/', 'https://a.example/x#part'],
  ['[this](https://a.example/x) and **https://b.example/y**', 'https://b.example/y'],
  ['https://a.example/wiki/Rook_(bird).', 'https://a.example/wiki/Rook_(bird)'],
  ['看看https://a.example/x然后总结', 'https://a.example/x'],
  ['看看 https://a.example/维基，好吗', 'https://a.example/%E7%BB%B4%E5%9F%BA'],
  ['try http://localhost:3000', 'http://localhost:3000/'],
  ['clone https://a.example/team/repo', 'a.example'],
  ['clone https://a.example/team/repo', 'a.example:443'],
])('"%s" names %s', (text, destination) => {
  expect(namedIn([text])(destination)).toBe(true);
});

it.each([
  'https://a.example/x/more',
  'https://a.example/x?d=1',
  'https://a.example/X',
  'https://a.example/',
  'https://a.example:8443/x',
  'https://data.a.example/x',
  'https://data@a.example/x',
  'https://a.exampl/x',
  'data.a.example',
  'a.example:22',
  '*.a.example',
  'mail.example',
  '*',
])('a link and a mail address do not name %s', (destination) => {
  expect(namedIn(['https://a.example/x from me@mail.example'])(destination)).toBe(false);
});

it('never names an address that has had data added', async () => {
  const isNamed = namedIn(['Read https://a.example/path?q=1 please']);
  const places = ['https://@.a.example/path?q=1', 'https://a.example/@/path?q=1'].concat(
    ['/path@?q=1', '/path?q=1@', '/path?q=1&d=@'].map((rest) => `https://a.example${rest}`),
  );
  await fc.assert(
    fc.property(fc.constantFrom(...places), fc.stringMatching(/^[\w-]{1,30}$/), (place, data) => {
      expect(isNamed(place.replace('@', data))).toBe(false);
    }),
    { seed: 7 },
  );
});
