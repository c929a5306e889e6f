import * as fc from 'fast-check';
import { mergeTexts } from './merge.ts';

it.each([
  ['neighbouring lines', '- a\n- b', '- A\n- b', '- a\n- B', '- A\n- B'],
  ['words of one line', 'ship it soon', 'test it soon', 'ship it today', 'test it today'],
  ['Chinese in one line', '周一发布新版', '周五发布新版', '周一发布旧版', '周五发布旧版'],
  ['two additions at the end', 'a', 'a\n\nb', 'a\n\nc', 'a\n\nb\n\nc'],
  ['the same edit twice', 'a\nb', 'a\nB', 'a\nB', 'a\nB'],
])('merges %s', (_, base, one, other, text) => {
  expect(mergeTexts(base, one, other)).toEqual({ text, clashed: false });
});

it('keeps both lines where the same words were changed, and an edit over a deletion', () => {
  expect(mergeTexts('On Monday\nEnd', 'On Tuesday\nEnd', 'On Friday\nEnd')).toEqual({
    text: 'On Tuesday\nOn Friday\nEnd',
    clashed: true,
  });
  expect(mergeTexts('On Monday\nEnd', 'End', 'On Friday\nEnd').text).toBe('On Friday\nEnd');
});

it('keeps a deleted line whole if the other side put something before it', () => {
  expect(mergeTexts('Budget\nEnd', 'End', '# Budget\nEnd')).toEqual({
    text: '# Budget\nEnd',
    clashed: true,
  });
});

it('never loses a word that either side added, nor one that both kept', () => {
  const fate = fc.constantFrom('keep', 'keep', 'change', 'drop', 'add', 'break');
  const word = fc.record({ gap: fc.constantFrom(' ', '\n', '\n\n'), one: fate, other: fate });
  const property = fc.property(fc.array(word, { maxLength: 30 }), (words) => {
    const write = (side) =>
      words
        .map((each, at) => {
          const [old, fresh] = [`w${at}`, `${side}${at}`];
          const texts = {
            change: fresh,
            drop: '',
            add: `${old} ${fresh}`,
            break: `${old}\n${fresh}`,
          };
          return (texts[each[side]] ?? old) + each.gap;
        })
        .join('');
    const [one, other] = [write('one'), write('other')];
    const [ofOne, ofOther] = [one, other].map((text) => new Set(text.match(/\w+/g)));
    const owed = [...ofOne, ...ofOther].filter(
      (each) => !each.startsWith('w') || (ofOne.has(each) && ofOther.has(each)),
    );
    const { text } = mergeTexts(write('base'), one, other);
    expect(owed.filter((each) => !text.includes(each))).toEqual([]);
  });
  return fc.assert(property, { seed: 5, numRuns: 300 });
});
