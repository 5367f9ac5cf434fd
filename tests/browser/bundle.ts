import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build, createLogger } from 'vite';

export const LIBRARY_ONLY = "import { createPeer } from 'cloudpost'; window.createPeer = createPeer;";
export const WITH_GAMES = `${LIBRARY_ONLY} import * as games from 'cloudpost/games'; window.games = games;`;

/** Builds a page as a user would: Vite's defaults, in a folder of its own, from the built package. */
export async function bundlePage(script: string) {
  const root = mkdtempSync(join(tmpdir(), 'cloudpost-page-'));
  const warnings: string[] = [];
  try {
    mkdirSync(join(root, 'node_modules'));
    symlinkSync(
      fileURLToPath(new URL('../..', import.meta.url)),
      join(root, 'node_modules/cloudpost'),
      'junction',
    );
    writeFileSync(join(root, 'index.html'), `<meta charset="utf-8"><script type="module">${script}</script>`);
    const warn = (text) => warnings.push(text);
    const customLogger = { ...createLogger('silent'), warn, warnOnce: warn };
    const { output } = await build({
      root,
      configFile: false,
      logLevel: 'warn',
      customLogger,
      build: { write: false },
    });
    const chunks = output.filter(({ type }) => type === 'chunk');
    const entry = chunks.find(({ isEntry }) => isEntry);
    const loadsAtOnce = ({ fileName }) => fileName === entry.fileName || entry.imports.includes(fileName);
    const gzippedBytes = (some) => some.reduce((sum, { code }) => sum + gzipSync(code).length, 0);
    return {
      warnings,
      files: Object.fromEntries(output.map((file) => [file.fileName, file.code ?? file.source])),
      modules: chunks.flatMap(({ moduleIds }) => moduleIds),
      /** All that an open room on the lanes link loads. */
      firstLoadBytes: gzippedBytes(chunks.filter(loadsAtOnce)),
      allBytes: gzippedBytes(chunks),
    };
  } finally {
    rmSync(root, { recursive: true });
  }
}
