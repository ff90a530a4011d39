import { expect, type Page } from '@playwright/test';
import { api, button, field, signIn, stat, test } from '../hub';

/** Changes a part of the status, for a state that the shared hub cannot be put in. */
async function pretend(page: Page, part: string, changes: object) {
  const status = await api('GET', '/status');
  Object.assign(status[part], changes);
  const body = `event: status\ndata: ${JSON.stringify(status)}\n\n`;
  await page.route('**/api/live?*', (route) => route.fulfill({ contentType: 'text/event-stream', body }));
}

test('history in a database names it, and claims no size', async ({ page }) => {
  await pretend(page, 'historian', { database: 'db:5432/uns', server: { postgreSql: '15.20', timescaleDb: null } });
  await signIn(page);
  await page.goto('/#/historian');
  await expect(stat(page, 'PostgreSQL')).toHaveText('15.20');
  await expect(page.getByText('db:5432/uns')).toBeVisible();
  await expect(page.getByText('Bytes a sample')).toBeHidden();
});

test('what a variable owns can be neither changed nor removed', async ({ page }) => {
  await signIn(page);
  await page.goto('/#/settings');
  await expect(field(page, 'Topic filter')).toBeDisabled();
  await expect(page.getByText('settings__Ingest__Decoders__0__TopicFilter')).toBeVisible();
  await button(page, 'Add to decoders').click();
  await expect(button(page, 'Remove entry 2 of decoders')).toBeVisible();
  await expect(button(page, 'Remove entry 1 of decoders')).toBeHidden();
});

test('a restored hub is resumed only after a question', async ({ page }) => {
  await pretend(page, 'host', { restored: { taken: '2026-03-01T06:00:00Z', notes: [] } });
  await signIn(page);
  await button(page, 'Resume').click();
  await expect(page.getByRole('dialog')).toContainText('original hub is off');
  const resumed = page.waitForResponse('**/api/resume');
  await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click();
  expect((await resumed).ok()).toBe(true);
});
