import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { api, signIn, test } from './hub';

const LOOKS = [
  { name: 'wide', viewport: { width: 1440, height: 900 }, colorScheme: 'light' },
  { name: 'narrow', viewport: { width: 390, height: 800 }, colorScheme: 'dark' },
] as const;

async function views(): Promise<string[]> {
  const { destinations } = await api('GET', '/status');
  const { topics } = await api('GET', '/topics?limit=1');
  const series = Object.keys(topics[0].fields).map(
    (field) => `&series=${encodeURIComponent(`${topics[0].topic}#${field}`)}`,
  );
  const tabs = (path: string, ...names: string[]) => [path, ...names.map((name) => `${path}?tab=${name}`)];
  return [
    '',
    `explorer?topic=${encodeURIComponent(topics[0].topic)}${series.join('')}`,
    ...tabs('model', 'file', 'propose'),
    ...tabs('broker', 'clients', 'test', 'access', 'tls', 'settings'),
    'sparkplug',
    'sources',
    'sources?new=true&type=MQTT',
    'destinations',
    'destinations?new=true',
    ...tabs(
      `destinations/${destinations.find(({ status }) => status === 'Running').id}`,
      'settings',
      'dead-letters',
      'backfill',
      'log',
    ),
    'brokers',
    ...tabs('historian', 'retention', 'storage', 'deleted'),
    ...tabs('events', 'rejects'),
    'plugins',
    'users',
    'settings',
  ];
}

for (const { name, ...look } of LOOKS) {
  test.describe(`${name} and ${look.colorScheme}`, () => {
    test.use(look);

    test('every view opens by its link, fits the width and has no serious accessibility finding', async ({
      page,
    }, info) => {
      await signIn(page, process.env.TAGWELL_USER);
      for (const [index, view] of (await views()).entries()) {
        await page.goto(`/#/${view}`);
        await expect(page.locator('.page .card').first(), view).toBeVisible();
        await expect(page.getByRole('progressbar', { name: 'Loading' }), view).toHaveCount(0);
        if (process.env.TAGWELL_SCREENSHOTS)
          await page.screenshot({ path: info.outputPath(`${index}.png`), fullPage: true });

        await expect.soft(page.getByText('This page could not be shown'), view).toHaveCount(0);
        expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(look.viewport.width);
        const { violations } = await new AxeBuilder({ page })
          .setLegacyMode()
          .options({ resultTypes: ['violations'] })
          .analyze();
        const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
        expect
          .soft(
            serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
            view,
          )
          .toEqual([]);
      }
    });
  });
}
