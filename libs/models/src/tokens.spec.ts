import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { v5 as uuid } from 'uuid';
import { estimateTokens } from './index.ts';

const cards = Array.from({ length: 20 }, (_, index) => ({
  id: uuid(String(index), uuid.URL),
  title: `Write post ${index}`,
  due: '2027-03-01T10:00:00Z',
}));

it.each([
  [
    'English',
    'Plan the launch as five cards, give the press release to whoever is free on Wednesday, and remind me a day before anything is due.',
  ],
  [
    'Chinese',
    '下周三和供应商核对合同,每天早上九点提醒我站会。请把发布计划拆成五张卡片,并分配给有空的同事。',
  ],
  ['JSON', JSON.stringify(cards)],
])('counts %s a little high', (_, text) => {
  const ratio = estimateTokens(text) / countTokens(text);
  expect(ratio).toBeGreaterThanOrEqual(1);
  expect(ratio).toBeLessThan(1.4);
});
