import { expect } from '@playwright/test';
import { api, button, field, link, publish, signIn, test } from '../hub';

test('a viewer is shown no way to change things, and the hub refuses one who tries', async ({ page }) => {
  await signIn(page);
  await link(page, 'Users').click();
  await button(page, 'Add a user').click();
  await field(page, 'Name').fill('night-shift');
  await field(page, 'Password').fill('only looking, thanks');
  await button(page, 'Add').click();
  await expect(page.getByRole('row', { name: /night-shift/ })).toContainText('Viewer');
  await button(page, 'Sign out').click();
  await field(page, 'Name').fill('night-shift');
  await field(page, 'Password').fill('only looking, thanks');
  await button(page, 'Sign in').click();

  await expect(page.getByText('Your role does not reach this page')).toBeVisible();
  await page.goto('/#/destinations');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Destinations');
  await expect(link(page, 'Add a destination')).toHaveCount(0);
  const { csrfToken } = await (await page.request.get('/api/session')).json();
  const refused = await page.request.post('/api/publish?topic=a', {
    data: '1',
    headers: { 'X-CSRF-Token': csrfToken },
  });
  expect(refused.status()).toBe(403);

  await api('PATCH', '/users/night-shift', { enabled: false });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Sign in to Tagwell');
});

test('a user of a workspace sees only its topics', async ({ page }) => {
  await api('POST', '/workspaces', { id: 'north', name: 'North' });
  await api('POST', '/users', {
    name: 'north-viewer',
    password: 'one plant is enough',
    role: 'viewer',
    workspace: 'north',
  });
  await publish('mHv1.0/north/press', 1.5);
  await publish('mHv1.0/south/press', 2.5);
  await signIn(page, 'north-viewer');
  await page.getByRole('searchbox', { name: 'Search topics' }).fill('press');
  await expect(page.getByRole('treeitem')).toHaveText([/mHv1.0\/north\/press/]);
  await page.getByRole('treeitem').click();
  await field(page, 'value').check();
  await expect(page.locator('.legend')).toContainText('1.5');
});
