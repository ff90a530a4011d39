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
    name: 'north-engineer',
    password: 'one plant is enough',
    role: 'engineer',
    workspace: 'north',
  });
  await publish('mHv1.0/north/press', 1.5);
  await publish('mHv1.0/south/press', 2.5);
  await signIn(page, 'north-engineer');
  await page.getByRole('searchbox', { name: 'Search topics' }).fill('press');
  await expect(page.getByRole('treeitem')).toHaveText([/mHv1.0\/north\/press/]);
  await page.getByRole('treeitem').click();
  await field(page, 'value').check();
  await expect(page.locator('.legend')).toContainText('1.5');

  await expect(button(page, 'Import CSV')).toHaveCount(0);
  await expect(link(page, 'Make a type from topics like this')).toHaveCount(0);
  await button(page, 'Delete topic').click();
  await button(page, 'Delete').click();
  await expect(page.getByText('Choose a topic')).toBeVisible();
  await button(page, 'Deleted topics').click();
  await button(page, 'Restore').click();
  await expect(page.getByText('No deleted topics')).toBeVisible();
});

test('an engineer is told what needs an administrator, and loses no edit when the session ends', async ({ page }) => {
  await api('POST', '/users', { name: 'fitter', password: 'the first password', role: 'engineer' });
  await signIn(page, 'fitter');
  await page.goto('/#/destinations?new=true&type=H2');
  await expect(page.getByText('only an administrator may give: Connection string')).toBeVisible();

  await page.goto('/#/brokers?new=true');
  await field(page, 'Name').fill('half-typed');
  await field(page, 'Host').fill('127.0.0.1');
  await api('PATCH', '/users/fitter', { password: 'the second password' });
  const gate = page.getByRole('dialog', { name: 'Sign in' });
  await gate.getByLabel('Name').fill('fitter');
  await expect(field(page, 'Host')).toBeHidden();
  await gate.getByLabel('Password').fill('the second password');
  await button(page, 'Sign in').click();
  await button(page, 'Create broker definition').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('half-typed');
});

test('a token is shown once, and works', async ({ page }) => {
  await signIn(page);
  await link(page, 'Users').click();
  await button(page, 'Make a token').click();
  await field(page, 'Name').fill('scraper');
  await button(page, 'Make').click();
  const token = (await page.getByRole('figure', { name: 'token' }).innerText()).trim();
  expect((await page.request.get('/metrics', { headers: { Authorization: `Bearer ${token}` } })).status()).toBe(200);
  await button(page, 'Done').click();
  await expect(page.getByRole('row', { name: /scraper/ })).toContainText('Viewer');
});
