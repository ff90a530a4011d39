import { test as base, expect, type Page } from '@playwright/test';

export const ADMINISTRATOR = { name: 'first-admin', password: 'correct horse battery' };

export function given(variable: string): string {
  const value = process.env[variable];
  if (!value) throw new Error(`${variable} is not set. ConsoleIT starts a hub and runs these tests.`);
  return value;
}

/** The REST API, with the administrator's token. */
export async function api(method: string, path: string, body?: unknown) {
  const reply = await fetch(`${given('TAGWELL_URL')}/api${path}`, {
    method,
    headers: { Authorization: `Bearer ${given('TAGWELL_TOKEN')}` },
    body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
  });
  const text = await reply.text();
  expect(reply.ok, text).toBe(true);
  return text ? JSON.parse(text) : undefined;
}

export function publish(topic: string, payload: unknown) {
  return api('POST', `/publish?topic=${encodeURIComponent(topic)}`, payload);
}

export async function signIn(page: Page, name = ADMINISTRATOR.name) {
  await page.goto((await api('POST', `/users/${name}/link`)).url);
  await expect(page.getByRole('main').getByRole('heading', { level: 1 })).toHaveText(/Overview|Explorer/);
}

export function button(page: Page, name: string) {
  return page.getByRole('button', { name, exact: true });
}

export function link(page: Page, name: string) {
  return page.getByRole('link', { name, exact: true });
}

export function field(page: Page, name: string) {
  return page.getByLabel(name, { exact: true });
}

/** The figure under one of a card's labels. */
export function stat(page: Page, label: string) {
  return page
    .locator('.stat')
    .filter({ has: page.getByText(label, { exact: true }) })
    .getByRole('definition')
    .first();
}

/** Every test fails if its page throws, breaks the content security policy, or asks anything of another host. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(String(error.stack)));
    page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    page.on('request', (request) => request.url().startsWith(given('TAGWELL_URL')) || faults.push(request.url()));
    await use(page);
    expect(faults).toEqual([]);
  },
});
