import { existsSync, readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { button, field, given, link, publish, signIn, test } from '../hub';

test("upload a stranger's plugin, and fill in the form that it gets", async ({ page }, info) => {
  await signIn(page);
  await link(page, 'Plugins').click();
  await button(page, 'Upload a plugin').click();
  await field(page, 'Jar file').setInputFiles({
    name: 'broken.jar',
    mimeType: 'application/java-archive',
    buffer: Buffer.from('no jar'),
  });
  await button(page, 'Upload').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(/jar/);
  await field(page, 'Jar file').setInputFiles(given('TAGWELL_PLUGIN_JAR'));
  await button(page, 'Upload').click();
  const row = page.getByRole('row', { name: /org\.example/ });
  await expect(row).toContainText('Active');

  const rows = info.outputPath('rows.jsonl');
  await publish('yard/gate', { open: true });
  await page.goto('/#/destinations?new=true');
  await page.getByRole('link', { name: 'Test.File' }).click();
  await field(page, 'Name').fill('Gate log');
  await field(page, 'File').fill(rows);
  await field(page, 'Topic filter').fill('yard/#');
  await button(page, 'Create destination').click();
  await expect.poll(() => (existsSync(rows) ? readFileSync(rows, 'utf8') : '')).toContain('"open":true');

  await link(page, 'Plugins').click();
  await row.getByRole('button', { name: 'Stop' }).click();
  await expect(row).toContainText('Stopped');
  await row.getByRole('button', { name: 'Start' }).click();
  await expect(row).toContainText('Active');
  await row.getByRole('button', { name: 'Remove' }).click();
  await button(page, 'Remove').click();
  await expect(row).toHaveCount(0);
  await page.goto('/#/destinations');
  await expect(page.getByRole('row', { name: /Gate log/ })).toContainText('Waiting for plugin');
});
