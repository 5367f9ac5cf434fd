import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.{ts,tsx}'],
    // Only a guard against hangs: no test is judged by how long it takes.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    // Importing the library afresh for each file would take as long as the tests themselves.
    isolate: false,
  },
});
