import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { button, field, link, publish, signIn, test } from '../hub';

test('topics and payloads stay text, and integers keep all 64 bits', async ({ page }) => {
  const topic = 'odd/<img src=x onerror=alert(1)>';
  await publish(
    topic,
    '{"<b>big</b>": 18446744073709551615, "low": -9007199254740993, "note": "<script>alert(1)</script>"}',
  );
  await signIn(page);
  await link(page, 'Explorer').click();
  await page.getByRole('searchbox', { name: 'Search topics' }).fill('ONERROR');
  await page.getByRole('treeitem', { name: topic }).click();

  await expect(page.getByRole('row', { name: '<b>big</b>' })).toContainText('18446744073709551615');
  await expect(page.getByRole('row', { name: 'low' })).toContainText('-9007199254740993');
  await expect(page.getByRole('row', { name: 'note' })).toContainText('<script>alert(1)</script>');
  await link(page, 'Payload').click();
  await expect(page.getByRole('figure', { name: 'payload' })).toContainText('"<b>big</b>": 18446744073709551615');
  await expect(page.getByRole('main').locator('img, b, script')).toHaveCount(0);
});

test('the keyboard alone reaches the end of a long branch, of which little is in the page', async ({ page }) => {
  const names = Array.from({ length: 450 }, (_, index) => `meter${String(index).padStart(3, '0')}`);
  for (let first = 0; first < names.length; first += 50) {
    await Promise.all(names.slice(first, first + 50).map((name) => publish(`zone/${name}`, 7)));
  }
  await signIn(page);
  await link(page, 'Explorer').click();
  await page.getByRole('tree').focus();
  await page.keyboard.press('End');
  await page.keyboard.press('ArrowRight');
  await expect(async () => {
    await page.keyboard.press('End');
    await expect(page.locator('[data-active=true]')).toContainText('meter449', { timeout: 500 });
  }).toPass();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'zone/meter449' })).toBeVisible();
  expect(await page.getByRole('treeitem').count()).toBeLessThanOrEqual(60);
});

test('import a file, zoom in, export it, delete the topic and restore it', async ({ page }) => {
  const csv =
    'time;level;phase\n2026-03-01T06:00:00Z;1,5;Fill\n2026-03-01T07:00:00Z;2,5;Heat\n2026-03-01T08:00:00Z;3,5;Drain\n';
  await signIn(page);
  await link(page, 'Explorer').click();
  await button(page, 'Import CSV').click();
  await field(page, 'CSV file').setInputFiles({ name: 'vat.csv', mimeType: 'text/csv', buffer: Buffer.from(csv) });
  await button(page, 'Import').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('Give one with “Topic”');
  await field(page, 'Topic').fill('cellar/vat');
  await button(page, 'Import').click();
  await expect(page.getByRole('dialog')).toContainText('6 samples');
  await button(page, 'Done').click();
  await field(page, 'level').check();
  await field(page, 'phase').check();
  await expect(page.locator('.legend')).toContainText(['3.5', 'Drain']);

  await button(page, 'Export').click();
  const download = page.waitForEvent('download');
  await link(page, 'Download').click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('2.5,Heat');
  await page.keyboard.press('Escape');

  const plot = await page.locator('.u-over').first().boundingBox();
  await page.mouse.move(plot.x + plot.width * 0.4, plot.y + 40);
  await page.mouse.down();
  await page.mouse.move(plot.x + plot.width * 0.6, plot.y + 40, { steps: 3 });
  await page.mouse.up();
  await page.mouse.move(0, 0);
  await expect(page.locator('.legend')).toContainText(['2.5', 'Heat']);
  await page.goBack();
  await expect(page.locator('.legend')).toContainText(['3.5', 'Drain']);

  await button(page, 'Delete topic').click();
  await button(page, 'Delete').click();
  await expect(page.getByText('Choose a topic')).toBeVisible();
  await page.goto('/#/historian?tab=deleted');
  await button(page, 'Restore').click();
  await expect(page.getByText('No deleted topics')).toBeVisible();

  await link(page, 'Retention').click();
  await button(page, 'Add to retention').click();
  await field(page, 'Branch').fill('cellar');
  await field(page, 'Keep').fill('1d');
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog', { name: 'Delete 6 samples for good?' })).toContainText('cellar/vat');
  await button(page, 'Cancel').click();
  await button(page, 'Undo edits').click();
});
