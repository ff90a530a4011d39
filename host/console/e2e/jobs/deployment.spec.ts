import { expect } from '@playwright/test';
import { api, button, field, signIn, test } from '../hub';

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
  // This hub is not a restored one, so its status is made to say so.
  const status = await api('GET', '/status');
  status.host.restored = { taken: '2026-03-01T06:00:00Z', notes: [] };
  const body = `event: status\ndata: ${JSON.stringify(status)}\n\n`;
  await page.route('**/api/live?*', (route) => route.fulfill({ contentType: 'text/event-stream', body }));
  await signIn(page);
  await button(page, 'Resume').click();
  await expect(page.getByRole('dialog')).toContainText('original hub is off');
  const resumed = page.waitForResponse('**/api/resume');
  await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click();
  expect((await resumed).ok()).toBe(true);
});
