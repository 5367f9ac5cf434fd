import { execFile } from 'node:child_process';
import { openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { prepareStore } from '../../cloud-server/stores/disk-format.ts';
import { tempFolder } from '../terminal/temp-folder.ts';

vi.mock('node:child_process', () => ({ execFile: vi.fn() }));
vi.mock('node:fs', { spy: true });
afterEach(() => void vi.resetAllMocks());

/** Opens a store whose checking process ends in the given way. */
function openEnding(ending) {
  const folder = tempFolder();
  writeFileSync(join(folder, 'format.json'), '{"version":1}');
  writeFileSync(join(folder, 'variables.mdb'), 'records');
  execFile.mockImplementation((_program, _args, done) => done({ signal: null, stdout: '', ...ending }));
  return prepareStore(folder);
}

test.each([
  [{ signal: 'SIGBUS' }, 'SIGBUS'],
  // Windows has no signals. These are its access violation, in-page error and abort.
  [{ code: 0xc0000005 }, '0xc0000005'],
  [{ code: 0xc0000006 }, '0xc0000006'],
  [{ code: 3 }, '0x3'],
])('a check that crashes with %o means damage', async (ending, cause) => {
  await expect(openEnding(ending)).rejects.toThrow(new RegExp(`is damaged \\(.*${cause}\\)`));
});

test.each([{ signal: 'SIGKILL' }, { code: 0xc000013a }, { code: 1 }, { code: 'EAGAIN' }])(
  'a check that is stopped or cannot start, with %o, does not',
  async (ending) => {
    await expect(openEnding(ending)).rejects.toThrow('Cannot open the store');
  },
);

test.each(['format.json', 'variables.mdb'])(
  'no right to %s is not damage, in whatever words the system says it',
  async (file) => {
    const fs = await vi.importActual('node:fs');
    for (const [mock, real] of [
      [openSync, fs.openSync],
      [readFileSync, fs.readFileSync],
    ]) {
      mock.mockImplementation((path, ...rest) => {
        if (path.endsWith(file)) throw Object.assign(new Error(`EPERM: ${file}`), { code: 'EPERM' });
        return real(path, ...rest);
      });
    }
    await expect(openEnding({ code: 1, stdout: 'Zugriff verweigert' })).rejects.toThrow(
      'Check its permissions',
    );
  },
);
