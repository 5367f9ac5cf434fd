import { expect, test } from 'vitest';
import { bundlePage, LIBRARY_ONLY } from './bundle.ts';

/** Over the budget of 40 KB, which the `browser` benchmark reports. This keeps the gap from growing. */
const CEILING_BYTES = 45_500;

test('the library bundles with no polyfills, and what an open room loads does not grow', async () => {
  const { warnings, modules, firstLoadBytes } = await bundlePage(LIBRARY_ONLY);
  expect(warnings).toEqual([]);
  expect(modules.filter((id) => /browser-external|runtimes\/node|\/ws\//.test(id))).toEqual([]);
  expect(firstLoadBytes).toBeGreaterThan(10_000);
  expect(firstLoadBytes).toBeLessThan(CEILING_BYTES);
});
