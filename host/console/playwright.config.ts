import { execFileSync } from 'node:child_process';
import { defineConfig } from '@playwright/test';

// ConsoleIT starts the hub, and says here where it is.
export default defineConfig({
  testDir: 'e2e',
  outputDir: 'target/playwright',
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: 'list',
  use: {
    baseURL: process.env.TAGWELL_URL,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 45_000,
    reducedMotion: 'reduce',
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium']).toString().trim(),
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    },
  },
  projects: [
    { name: 'first sign-in', testMatch: 'first-sign-in.spec.ts' },
    { name: 'jobs', testMatch: 'jobs/*.spec.ts', dependencies: ['first sign-in'] },
    { name: 'pages', testMatch: 'pages.spec.ts', dependencies: ['jobs'] },
  ],
});
