import { expect } from '@playwright/test';
import { api, button, field, link, publish, signIn, stat, test } from '../hub';

test('make a type, send it to a database, break that, read why, mend it and watch it drain', async ({ page }) => {
  await publish('dairy/silos/S1', { level: 12.5, product: 'Milk' });
  await publish('dairy/silos/S2', { level: 40.5, product: 'Cream' });
  await signIn(page);

  await test.step('a type from the topics', async () => {
    await page.goto('/#/explorer?topic=dairy/silos/S1');
    await link(page, 'Make a type from topics like this').click();
    await field(page, 'Type name').fill('Silo');
    await button(page, 'Add to main/default').click();
    await expect(page.getByRole('row', { name: /S2/ })).toContainText('Cream');
    // From here on, only the stream can bring a value.
    await page.route('**/api/model/instances?*', (read) => read.abort());
    await publish('dairy/silos/S2', { level: 41.25 });
    await expect(page.getByRole('row', { name: /S2/ })).toContainText('41.25');
    await page.unrouteAll();
  });

  await test.step('to a database', async () => {
    await link(page, 'Send to a destination').click();
    await page.getByRole('link', { name: 'H2 database file' }).click();
    await field(page, 'Name').fill('Silo archive');
    await field(page, 'Table').fill('silos');
    await button(page, 'Create destination').click();
    await expect(field(page, 'Connection string')).toHaveAccessibleDescription(/required/);

    await field(page, 'Connection string').fill('jdbc:h2:./databases/dairy');
    await expect(page.locator('.preview')).toContainText('"product": "Milk"');
    await button(page, 'Check connection').click();
    await expect(page.getByText(/Connected, in/)).toBeVisible();
    await button(page, 'Create destination').click();
    await expect(stat(page, 'Delivered')).toHaveText('2');
  });

  await test.step('broken', async () => {
    await link(page, 'Settings').last().click();
    await field(page, 'Table').fill('');
    await field(page, 'SQL').fill('INSERT INTO nowhere SELECT InstanceUri FROM {{source}}');
    await button(page, 'Save').click();
    await expect(page.getByText('Saved and in force')).toBeVisible();
    for (const level of [1, 2, 3]) await publish('dairy/silos/S1', { level });

    await link(page, 'Overview').click();
    await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(
      /Needs attention.*Silo archive.*nowhere/is,
    );
    await link(page, 'Look into it').click();
    await expect(stat(page, 'Backlog')).toHaveText('3');
    await link(page, 'Log').click();
    await expect(page.getByRole('table')).toContainText(/nowhere/i);
  });

  await test.step('mended', async () => {
    await link(page, 'Settings').last().click();
    await field(page, 'SQL').fill('');
    await field(page, 'Table').fill('silos');
    await button(page, 'Save').click();
    await expect(page.getByText('Saved and in force')).toBeVisible();
    await link(page, 'Status').click();
    await expect(stat(page, 'Backlog')).toHaveText('0');
    await expect(stat(page, 'Delivered')).toHaveText('5');
    await expect(stat(page, 'Dead letters')).toHaveText('0');
  });

  await test.step('backfilled', async () => {
    await link(page, 'Backfill').click();
    await button(page, 'Start a backfill').click();
    await button(page, 'Start').click();
    await expect(page.getByRole('row', { name: /main/ })).toContainText('Completed');
  });
});

test("a model's fault is shown at its line, and saves nothing", async ({ page }) => {
  const sound =
    '{\n  // Kept.\n  "types": [\n    { "uri": "urn:x:Pump",\n      "properties": [{ "uri": "urn:x:speed", "type": "xsd:double" }] }\n  ]\n}';
  await api('PUT', '/model/main/pumps', sound);
  await signIn(page);
  await page.goto('/#/model?world=main/pumps&tab=file');
  await expect(field(page, "The model's file")).toHaveValue(sound);
  await field(page, "The model's file").fill(sound.replace('xsd:double', 'xsd:duoble'));
  await button(page, 'Save').click();
  await expect(page.locator('.fault')).toContainText('The nearest known one is xsd:double');
  await expect(page.locator('.fault')).toHaveCSS('top', '80px');
  expect(JSON.stringify(await api('GET', '/model/main/pumps'))).toContain('xsd:double');
  await button(page, 'Undo edits').click();
});

test('a source names a broker definition, whose secret survives an edit unseen', async ({ page }) => {
  await signIn(page);
  await link(page, 'Broker definitions').click();
  await link(page, 'Add a broker definition').click();
  const client = await api('POST', '/clients', { name: 'loop', subscribe: ['unused/#'] });
  const { listeners } = await api('GET', '/broker');
  await field(page, 'Name').fill('own');
  await field(page, 'Host').fill('127.0.0.1');
  await field(page, 'Port').fill(String(listeners[0].port));
  await field(page, 'Username').fill(client.id);
  await field(page, 'Password').fill(client.secret);
  await button(page, 'Create broker definition').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('own');
  await expect(field(page, 'Password')).not.toHaveValue(client.secret);
  await page.getByText('More settings').click();
  await field(page, 'Keep alive').fill('30s');
  await button(page, 'Save').click();
  await expect(page.getByText('Saved and in force')).toBeVisible();

  await link(page, 'Sources').click();
  await link(page, 'Add a source').click();
  await page.getByRole('link', { name: 'MQTT broker' }).click();
  await field(page, 'Name').fill('Own broker');
  await field(page, 'Broker').fill('own');
  await field(page, 'Topic filter').fill('unused/#');
  await button(page, 'Create source').click();
  await expect(page.getByRole('status').filter({ hasText: 'Running' })).toBeVisible();
});
