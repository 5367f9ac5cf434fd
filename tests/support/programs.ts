import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of an optional program. Without it the tests that need it are skipped, except in CI. */
export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (path) return path;
  if (process.env.CLOUDPOST_REQUIRE_PROGRAMS) throw new Error(`${name} is required, but is not on PATH`);
  process.stderr.write(`Skipping the tests that need ${name}: it is not on PATH.\n`);
  return undefined;
}
