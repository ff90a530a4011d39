import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  // The content security policy allows no data: fonts, so nothing is inlined.
  build: { outDir: 'target/console', assetsInlineLimit: 0, license: { fileName: 'licenses.md' } },
  server: { proxy: { '/api': process.env.TAGWELL_URL ?? 'http://127.0.0.1:4571' } },
});
