import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { api, button, field, link, publish, signIn, stat, test } from '../hub';

/** A web server that refuses jam while it is `picky`, and keeps the headers of the last request. */
async function webhook() {
  const state = { picky: true, headers: {} };
  const server = createServer(async (request, reply) => {
    const body = await text(request);
    state.headers = request.headers;
    reply.writeHead(state.picky && body.includes('jam') ? 422 : 200).end();
  }).unref();
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  return { state, url: `http://127.0.0.1:${server.address().port}` };
}

test('replay a dead letter, change secrets and subscriptions, and lose nothing unasked', async ({ page }) => {
  const { state, url } = await webhook();
  await publish('dock/crate', { holds: 'jam' });
  // A row is a dead letter only once a later one has landed.
  await publish('dock/door', 1);
  const { id } = await api('POST', '/destinations', {
    name: 'Dock hook',
    type: 'IETF.Http',
    enabled: true,
    description: 'For the night shift',
    config: {
      BaseUrl: url,
      BearerToken: 'old',
      Headers: { 'X-Key': 'hidden' },
      Subscriptions: { main: { Mode: 'Topic', TopicFilter: 'dock/#' } },
    },
  });
  const save = async () => {
    await button(page, 'Save').click();
    await expect(page.getByText('Saved and in force')).toBeVisible();
  };
  await signIn(page);

  await test.step('a secret is replaced whole, or removed', async () => {
    await page.goto(`/#/destinations/${id}?tab=dead-letters`);
    await expect(page.getByRole('row', { name: /main/ })).toContainText('422');
    await link(page, 'Settings').last().click();
    await field(page, 'Bearer token').press('End');
    await page.keyboard.type('new');
    await field(page, 'Headers').first().fill('');
    await save();
  });

  await test.step('the dead letter lands', async () => {
    state.picky = false;
    await link(page, 'Dead letters').click();
    await button(page, 'Send all again').click();
    await expect.poll(() => state.headers.authorization).toBe('Bearer new');
    expect(state.headers).not.toHaveProperty('x-key');
    await expect(page.getByText('No row has been refused')).toBeVisible();
  });

  await test.step('a double click does not answer the question about a backlog', async () => {
    await button(page, 'Stop').click();
    await expect(button(page, 'Start')).toBeVisible();
    await publish('dock/door', 2);
    await link(page, 'Status').click();
    await expect(stat(page, 'Backlog')).toHaveText('1');
    await button(page, 'Delete').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await button(page, 'Discard them and delete').dispatchEvent('click', { detail: 2 });
    await button(page, 'Cancel').click();
  });

  await test.step('one subscription gives way to another', async () => {
    await link(page, 'Settings').last().click();
    await button(page, 'Remove subscription main').click();
    await button(page, 'Add a subscription').click();
    await field(page, 'Topic filter').fill('dock/+');
    await field(page, 'Subscription name').fill('main');
    await expect(field(page, 'Subscription name')).toHaveJSProperty('validity.valid', false);
    await page.keyboard.type('2');
    await button(page, 'Save').click();
    await expect(page.getByRole('alert')).toHaveText(/main \(backlog 1, .*\)\.$/);
    await button(page, 'Discard them and save').click();
    await expect(page.getByText('Saved and in force')).toBeVisible();
  });

  const { description, config } = await api('GET', `/destinations/${id}`);
  expect(description).toBe('For the night shift');
  expect(Object.keys(config.Subscriptions)).toEqual(['main2']);
  await api('DELETE', `/destinations/${id}?discard=true`);
});

test('an edit that someone else has overtaken is kept, to reload or to overwrite', async ({ page }) => {
  const { url } = await webhook();
  const config = { BaseUrl: url, Subscriptions: { main: { Mode: 'Topic', TopicFilter: 'shared/#' } } };
  const { id } = await api('POST', '/destinations', { name: 'Shared', type: 'IETF.Http', config });
  const path = `/destinations/${id}`;
  const overtake = async (theirs: string) => {
    await field(page, 'Name').fill('Mine');
    await api('PUT', path, { name: theirs });
    await button(page, 'Save').click();
    await expect(page.getByRole('alert')).toContainText('Someone else changed this');
    await expect(field(page, 'Name')).toHaveValue('Mine');
    expect((await api('GET', path)).name).toBe(theirs);
  };
  await signIn(page);
  await page.goto(`/#${path}?tab=settings`);

  await overtake('Theirs');
  await button(page, 'Reload theirs').click();
  await expect(field(page, 'Name')).toHaveValue('Theirs');

  await overtake('Theirs again');
  await button(page, 'Overwrite').click();
  await expect(page.getByText('Saved and in force')).toBeVisible();
  expect((await api('GET', path)).name).toBe('Mine');

  await test.step('stopping it under an edit is no conflict', async () => {
    await field(page, 'Name').fill('Mine, stopped');
    await button(page, 'Stop').click();
    await expect(button(page, 'Start')).toBeVisible();
    await button(page, 'Save').click();
    await expect(page.getByText('Saved and in force')).toBeVisible();
  });
  await api('DELETE', path);
});
