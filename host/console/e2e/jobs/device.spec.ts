import { execFileSync } from 'node:child_process';
import { expect } from '@playwright/test';
import { api, button, field, link, publish, signIn, test } from '../hub';

test('connect a device with the command shown, and see its trend', async ({ page }) => {
  await signIn(page);
  await link(page, 'Broker').click();
  await field(page, 'Topic').fill("bakery/baker's oven");
  await button(page, 'Make its credentials').click();
  const command = await page.getByRole('figure', { name: 'command' }).innerText();
  execFileSync('sh', ['-c', command]);

  await link(page, 'See its trend').click();
  await expect(page.getByRole('img', { name: 'Trend of temperature' })).toBeVisible();
  await expect(page.locator('.legend')).toContainText('181.5');

  execFileSync('sh', ['-c', command.replace('181.5', '190.25')]);
  await expect(page.getByRole('row', { name: /temperature/ })).toContainText('190.25');
  await expect(page.locator('.legend')).toContainText('190.25');
});

test('the command also works over TLS, with the authority that the hub makes', async ({ page }, info) => {
  await api('PATCH', '/settings', {
    Http: { TlsHost: '127.0.0.1', TlsPort: 0 },
    Broker: { TlsHost: '127.0.0.1', TlsPort: 0 },
  });
  await signIn(page);
  await page.goto('/#/broker?tab=tls');
  await field(page, 'Enabled').check();
  await button(page, 'Save').click();
  await expect(link(page, 'CA certificate for devices')).toBeVisible();

  await link(page, 'Connect a device').click();
  await field(page, 'Topic').fill('bakery/mixer');
  await button(page, 'Make its credentials').click();
  const command = page.getByRole('figure', { name: 'command' });
  await expect(command).toContainText('--cafile');
  execFileSync('sh', ['-c', await command.innerText()], { cwd: info.outputPath() });
  await expect(link(page, 'See its trend')).toBeVisible();
});

test('the test client hears what it publishes', async ({ page }) => {
  await signIn(page);
  await page.goto('/#/broker?tab=test&filter=test/%23');
  await expect(page.getByText('Listening.')).toBeVisible();
  await publish('elsewhere/value', 1);
  await button(page, 'Publish').click();
  await expect(page.getByRole('row', { name: /test\/value/ })).toContainText('21.5');
  await expect(page.getByText('Listening. 1 message.')).toBeVisible();
});
