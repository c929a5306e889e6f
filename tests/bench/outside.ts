import { monitorEventLoopDelay } from 'node:perf_hooks';
import { html, startSite, useTool } from '../outside/fakes.ts';
import { figure, inTurn, median, printTable, timeMs } from './figures.ts';

const SECTION = `<section><h2>Heading</h2><p>${'Some words of an article. '.repeat(30)}
  <a href="/more">More</a></p><table><tr><th>Item<th>Price<tr><td>Poster<td>37</table></section>`;
const FETCHES = 3;

async function measure(owner, kilobytes) {
  const page = SECTION.repeat((kilobytes * 1000) / SECTION.length);
  const site = await startSite(() => html(page));
  const fetchFrom = (offset) =>
    timeMs(() => useTool(owner, 'web_fetch', { url: site.url, offset }));
  const delay = monitorEventLoopDelay();
  delay.enable();
  const first = await inTurn(FETCHES, () => fetchFrom(0));
  const later = await inTurn(FETCHES, () => fetchFrom(12_000));
  delay.disable();
  site.stop();
  return {
    'HTML, kB': figure(kilobytes),
    'First page, ms': figure(median(first)),
    'A later page, ms': figure(median(later)),
    'Longest stall of the server, ms': figure(delay.max / 1e6),
  };
}

export const outside = {
  parts: { small: 200, large: 2000 },
  async run(installation, _started, sizes) {
    const owner = await installation.newTeam();
    const rows = await inTurn(sizes.length, (index) => measure(owner, sizes[index]));
    printTable('outside: web_fetch of a page on loopback', rows);
  },
};
