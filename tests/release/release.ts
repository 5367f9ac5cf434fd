import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quickKey } from '../../simulator/runtime.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
/** Version 0.1.0. */
const COMMIT = '43a6e9a';

/** A shallow clone, or a download, lacks it. CI does not. */
export const hasRelease =
  !!process.env.CLOUDPOST_REQUIRE_PROGRAMS ||
  spawnSync('git', ['cat-file', '-e', COMMIT], { cwd: ROOT }).status === 0;

/** The file that the release built, as its users have it. */
export const RELEASED_STARTER = readFileSync(new URL('starter-0.1.0.sb3', import.meta.url));

/** The released library, from the repository's own history, and the released sprite. */
export async function openRelease() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'cloudpost-release-')));
  const paths = ['package.json', 'LICENSE', 'peer', 'protocol'];
  const archive = execFileSync('git', ['archive', COMMIT, ...paths], { cwd: ROOT, maxBuffer: 2 ** 26 });
  execFileSync('tar', ['-x'], { cwd: folder, input: archive });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const load = (path) => import(join(folder, path));
  const { createPeer } = await load('peer/index.ts');
  // A seal also decodes the records, so today's would show it kinds that it skips.
  const { Seal } = await load('protocol/wire/seal.ts');
  const seal = async (id, secret, room) => new Seal(quickKey(secret, room), id);
  return {
    games: await load('peer/games/index.ts'),
    createPeer: (options) => createPeer({ ...options, runtime: { ...options.runtime, seal } }),
    starter: RELEASED_STARTER,
    remove: () => rmSync(folder, { recursive: true }),
  };
}
