import { expect } from '@playwright/test';
import { ADMINISTRATOR, button, field, given, test } from './hub';

test('the one-time link makes the first administrator, who then signs in by password', async ({ page }) => {
  await page.goto('/');
  await expect(page.getByRole('heading')).toHaveText('This hub has no users yet');

  await page.goto(given('TAGWELL_SETUP_LINK'));
  await field(page, 'Name').fill(ADMINISTRATOR.name);
  await field(page, 'Password').fill(ADMINISTRATOR.password);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('Ready for data');
  expect(page.url()).not.toContain('token');

  await button(page, 'Sign out').click();
  await page.goto('/#/events?tab=audit');
  await field(page, 'Name').fill(ADMINISTRATOR.name);
  await field(page, 'Password').fill('not the password');
  await button(page, 'Sign in').click();
  await expect(page.getByRole('alert')).toContainText(/password/i);
  await field(page, 'Password').fill(ADMINISTRATOR.password);
  await button(page, 'Sign in').click();
  await expect(page.getByRole('table')).toContainText(ADMINISTRATOR.name);
});
