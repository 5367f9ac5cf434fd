import { expect, test } from 'vitest';
import { bundlePage, LIBRARY_ONLY, SIZE_LIMIT_BYTES } from './bundle.ts';

test('the library bundles with no polyfills, and an open room loads under 40 KB gzipped', async () => {
  const { warnings, modules, firstLoadBytes } = await bundlePage(LIBRARY_ONLY);
  expect(warnings).toEqual([]);
  expect(modules.filter((id) => /browser-external|runtimes\/node|\/ws\//.test(id))).toEqual([]);
  expect(firstLoadBytes).toBeGreaterThan(10_000);
  expect(firstLoadBytes).toBeLessThan(SIZE_LIMIT_BYTES);
});
