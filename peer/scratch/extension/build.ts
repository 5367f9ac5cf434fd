import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Rolldown } from 'vite';

const HEADER = `// Name: Cloudpost
// ID: cloudpost
// Description: Reliable messages between players, over cloud variables. It must run without the sandbox.
// License: MIT
`;

/** The text of cloudpost-extension.js. It needs Vite, so it runs at build time only. */
export async function buildExtension(): Promise<string> {
  const entry = fileURLToPath(new URL(`main${extname(import.meta.url)}`, import.meta.url));
  const [bundle] = (await build({
    configFile: false,
    logLevel: 'silent',
    build: { write: false, lib: { entry, formats: ['iife'], name: 'cloudpost' } },
  })) as [Rolldown.RolldownOutput];
  const [{ code, moduleIds }] = bundle.output;
  const libraries = moduleIds.flatMap((id) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []);
  const own = dirname(createRequire(import.meta.url).resolve('cloudpost/package.json'));
  const notices = [own, ...new Set(libraries.sort())].map(noticeOf).join('\n');
  return asAscii(`${HEADER}\n${code}\n${notices}`);
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8');
  const { name, version } = JSON.parse(read('package.json'));
  return `/*! ${name} ${version}\n\n${read('LICENSE').replaceAll('\r', '').trim()}\n*/\n`;
}

/** A script is read in its page's encoding, and a misread "☁" would name other variables. */
function asAscii(source: string): string {
  return source.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
