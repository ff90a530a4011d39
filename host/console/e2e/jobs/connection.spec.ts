import { connect, createServer, type Socket } from 'node:net';
import { expect, test } from '@playwright/test';
import { given, publish, signIn } from '../hub';

/** A relay to the hub whose cable can be pulled. */
async function relay() {
  const sockets = new Set<Socket>();
  const state = { cut: false };
  const server = createServer((browser) => {
    if (state.cut) return browser.destroy();
    const hub = connect(Number(new URL(given('TAGWELL_URL')).port), '127.0.0.1');
    sockets.add(browser);
    browser.pipe(hub).pipe(browser);
    for (const end of [browser, hub]) {
      end.on('error', () => end.destroy());
      end.on('close', () => [browser.destroy(), hub.destroy(), sockets.delete(browser)]);
    }
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  const cut = (isCut: boolean) => {
    state.cut = isCut;
    for (const socket of sockets) socket.destroy();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, cut, close: () => [cut(true), server.close()] };
}

test('a lost connection shows, and heals', async ({ page }) => {
  await publish('net/value', 1.25);
  await signIn(page);
  const cable = await relay();
  await page.goto(`${cable.url}/#/explorer?topic=net/value`);
  await expect(page.getByRole('table')).toContainText('1.25');

  cable.cut(true);
  await expect(page.getByRole('alert')).toContainText('The hub cannot be reached');
  await publish('net/value', 2.75);
  await expect(page.getByRole('table')).toContainText('1.25');

  cable.cut(false);
  await expect(page.getByRole('table')).toContainText('2.75');
  await expect(page.getByRole('alert')).toHaveCount(0);
  cable.close();
});

test('a hidden tab asks for nothing, and catches up when it shows', async ({ page }) => {
  await publish('net/tab', 1.25);
  await page.clock.install();
  await page.addInitScript(() => {
    window.streams = [];
    window.EventSource = class extends EventSource {
      constructor(url) {
        super(url);
        window.streams.push(this);
      }
    };
  });
  await signIn(page);
  await page.goto('/#/explorer?topic=net/tab&series=net/tab%23value');
  await expect(page.locator('.legend')).toContainText('1.25');
  const setHidden = (hidden: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, hidden);

  await setHidden(true);
  await expect.poll(() => page.evaluate(() => window.streams.every((it) => it.readyState === it.CLOSED))).toBe(true);
  await page.evaluate(() => {
    const real = window.fetch;
    window.fetches = 0;
    window.fetch = (...asked) => [window.fetches++, real(...asked)][1];
  });
  await publish('net/tab', 2.75);
  await page.clock.runFor(60_000);
  expect(await page.evaluate(() => window.fetches)).toBe(0);

  await setHidden(false);
  await expect(page.getByRole('table')).toContainText('2.75');
});
