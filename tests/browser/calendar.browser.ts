import { expect, type Locator, type Page } from '@playwright/test';
import { button, choose, expectAccessible, test } from './fixtures.ts';

const at = (view: string) => `/calendar?view=${view}&date=2027-03-01`;
const cell = (page: Page, day: string) =>
  page.locator(`[role=cell][data-date="2027-03-${day}"]`).last();
const slot = (page: Page, time: string) => page.locator(`[data-time="${time}:00"]`).last();
const pane = (page: Page) => page.getByRole('complementary');
const WEEKLY = { title: 'Sync', start: '2027-03-01T09:00', rule: 'FREQ=WEEKLY;COUNT=4' };

type Point = { x: number; y: number };

async function middle(across: Locator, down = across): Promise<Point> {
  await across.waitFor();
  const [first, second] = [(await across.boundingBox())!, (await down.boundingBox())!];
  return { x: first.x + first.width / 2, y: second.y + second.height / 2 };
}

async function drag({ mouse }: Page, from: Point, to: Point) {
  await mouse.move(from.x, from.y);
  await mouse.down();
  await mouse.move(to.x, to.y, { steps: 8 });
  await mouse.up();
}

test('each view shows events, and a due day stays on its day in any zone', async ({
  page,
  team,
}) => {
  await team.mutate('createEvent', WEEKLY);
  await team.addCard('Send the invoice', { dueOn: '2027-03-01' });
  await page.goto(at('month'));
  for (const [view, count] of Object.entries({ Month: 4, Week: 1, Day: 1, Agenda: 4 })) {
    await page.getByRole('combobox', { name: 'View' }).selectOption(view);
    await expect(page.getByText('Sync')).toHaveCount(count);
    await expect(page.getByText('Send the invoice')).toBeVisible();
    await expectAccessible(page);
  }
  for (const timeZone of ['America/Los_Angeles', 'Asia/Shanghai', 'Pacific/Auckland']) {
    await team.mutate('updateProfile', { timeZone }, 'timeZone');
    await page.goto(at('month'));
    await expect(cell(page, '01')).toContainText('Send the invoice');
  }
});

test('dragging makes, moves and stretches an event', async ({ page, team }) => {
  await team.mutate('createCalendar', { name: 'Work' });
  await page.goto(at('week'));
  const point = (day: string, time: string) => middle(cell(page, day), slot(page, time));
  await drag(page, await point('02', '10:00'), await point('02', '10:30'));
  await page.getByRole('textbox', { name: 'Title' }).fill('Review');
  await button(page, 'Save').click();
  const event = page.getByRole('button', { name: /Review/ });
  await event.click();
  await expect(pane(page)).toContainText(/Mar 2.*10:00\sAM – 11:00\sAM/);
  await drag(page, await point('02', '10:00'), await point('04', '13:00'));
  await expect(pane(page)).toContainText(/Mar 4.*1:00\sPM – 2:00\sPM/);
  await event.first().hover();
  const box = (await event.first().boundingBox())!;
  await drag(
    page,
    { x: box.x + box.width / 2, y: box.y + box.height - 2 },
    await point('04', '14:30'),
  );
  await expect(pane(page)).toContainText(/1:00\sPM – 3:00\sPM/);
});

test('a series is edited for one event, for the following ones, or for all', async ({
  page,
  team,
}) => {
  await team.mutate('createEvent', WEEKLY);
  await page.goto(at('month'));
  const titles = page
    .getByRole('main')
    .getByRole('cell')
    .getByText(/^(Sync|Solo|Later|Whole)$/);
  const apply = async (scope: string) => {
    await page.getByRole('radio', { name: scope, exact: true }).check();
    await button(page, 'Save').click();
    await expect(page.getByRole('dialog')).toHaveCount(0);
  };
  const rename = async (day: string, title: string, scope: string) => {
    await cell(page, day).getByRole('button').click();
    await button(pane(page), 'Edit').click();
    await page.getByRole('textbox', { name: 'Title' }).fill(title);
    await apply(scope);
  };
  await rename('08', 'Whole', 'All events');
  await rename('08', 'Solo', 'This event');
  await rename('15', 'Later', 'This and following events');
  await expect(titles).toHaveText(['Whole', 'Solo', 'Later', 'Later']);
  await drag(page, await middle(titles.nth(2)), await middle(cell(page, '17')));
  await apply('All events');
  await expect(cell(page, '24')).toContainText('Later');
});

test('a file is imported with a report, and its calendar has a subscription link', async ({
  page,
  team,
}) => {
  await team.mutate('createCalendar', { name: 'Work' });
  const event = (title: string, start: string) =>
    `BEGIN:VEVENT\nSUMMARY:${title}\nDTSTART:${start}\nEND:VEVENT\n`;
  const buffer = Buffer.from(
    `BEGIN:VCALENDAR\n${event('Fair', '20270303')}${event('Typo', 'soon')}END:VCALENDAR\n`,
  );
  await page.goto(at('month'));
  await button(page, 'Import a calendar').click();
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'Trips.ics', mimeType: 'text/calendar', buffer });
  await expect(page.getByRole('region', { name: 'Left out (1)' })).toContainText(
    '"Typo" was skipped',
  );
  await button(page, 'Close').click();
  await expect(cell(page, '03')).toContainText('Fair');
  await choose(page, 'Trips', 'Subscription link');
  await button(page, 'Make a link').click();
  const link = await page.getByRole('textbox', { name: 'Subscription link' }).inputValue();
  expect(await (await page.request.get(link)).text()).toContain('SUMMARY:Fair');
});
