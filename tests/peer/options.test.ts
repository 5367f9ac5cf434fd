import { describe, expect, test } from 'vitest';
import { parseRoom } from '../../cloud-server/flags.ts';
import { resolveSettings } from '../../peer/client/settings.ts';
import { headersFor } from '../../peer/runtimes/node/headers.ts';

const settings = (options: object) => resolveSettings({ name: 'alice', ...options }, () => 0.5);

test('the defaults are loopback and lanes, and each link has its own room', () => {
  expect(settings({})).toMatchObject({
    url: 'ws://127.0.0.1:9080',
    link: 'lanes',
    profile: 'scratch',
    account: 'alice',
  });
  expect(settings({ link: 'classic' }).room).not.toBe(settings({}).room);
});

test.each([
  [{ url: 'http://127.0.0.1:9080/' }, { url: 'ws://127.0.0.1:9080' }],
  [{ url: ' localhost:9080\r\n' }, { url: 'ws://localhost:9080' }],
  [{ url: 'teacher.local' }, { url: 'ws://teacher.local' }],
  [{ url: '[::1]:9080' }, { url: 'ws://[::1]:9080' }],
  [{ url: 'HTTPS://Cloud.Example/a#b' }, { url: 'wss://cloud.example/a' }],
  [
    { url: 'clouddata.turbowarp.org', room: 42 },
    { url: 'wss://clouddata.turbowarp.org', profile: 'turbowarp', account: 'player550000' },
  ],
  [{ room: 'https://scratch.mit.edu/projects/10175296/editor/' }, { room: '10175296' }],
  [{ room: 'turbowarp.org/42?fps=60' }, { room: '42' }],
  [{ room: 42 }, { room: '42' }],
  [{ name: '@Bob ' }, { name: 'Bob' }],
  [{ link: 'Classic' }, { link: 'classic' }],
])('%j is understood', (typed, meant) => {
  expect(settings(typed)).toMatchObject(meant);
});

test.each([
  [{ url: 'ftp://example.org' }, /not a cloud server's address/],
  [{ url: '9080' }, /not a cloud server's address/],
  [{ url: 'https://scratch.mit.edu/projects/42' }, /Give it as the room/],
  [{ url: 'ws://me:hunter2@example.org' }, /^The address must not hold a user name or a password\.$/],
  [{ url: 'clouddata.turbowarp.org' }, /room of your own/],
  [{ url: 'wss://clouddata.turbowarp.xyz', link: 'classic' }, /room of your own/],
  [{ url: 'wss://clouddata.scratch.mit.edu', room: null }, /room of your own/],
  [{ room: '' }, /cannot be a room/],
  [{ room: 'https://scratch.mit.edu/users/bob' }, /no project id/],
  [{ name: undefined }, /name is missing/],
  [{ name: 'Bob Smith' }, /3 to 20 letters/],
  [{ name: '\u009b2J' }, /^"\\u009b2J" cannot be the name/],
  [{ link: 'constructor' }, /lanes or classic/],
  [{ profile: 'host' }, /scratch or turbowarp/],
])('%j is refused with its cause', (typed, cause) => {
  expect(() => settings(typed)).toThrow(cause);
});

test.each(['turbowarp.org/#123', 'https://turbowarp.org/123/editor', ' scratch.mit.edu/projects/123/ '])(
  'peers and the server take %j for the same room',
  (room) => {
    expect([settings({ room }).room, parseRoom(room)]).toEqual(['123', '123']);
  },
);

describe('headers', () => {
  const scratch = 'wss://clouddata.scratch.mit.edu';
  const credentials = { version: '1.2.3', contact: 'me@example.org', sessionId: '.eJx-token:1a' };

  test('TurboWarp gets a User-Agent with a contact, and insists on one', () => {
    const url = 'wss://clouddata.turbowarp.org';
    expect(headersFor(url, credentials)).toEqual({
      'User-Agent': 'cloudpost/1.2.3 (contact: me@example.org)',
    });
    expect(() => headersFor(url, { version: '1' })).toThrow(/contact/);
  });

  test.each(['.eJx-token:1a', '".eJx-token:1a"\n', 'scratchsessionsid=".eJx-token:1a";'])(
    'Scratch gets the login, copied as %j',
    (sessionId) => {
      expect(headersFor(scratch, { ...credentials, sessionId })).toMatchObject({
        Cookie: 'scratchsessionsid=".eJx-token:1a"',
        Origin: 'https://scratch.mit.edu',
      });
    },
  );

  test.each(['ws://127.0.0.1:9080', `${scratch}.example.org`, 'wss://example.org/clouddata.scratch.mit.edu'])(
    '%s never gets the login',
    (url) => {
      expect(Object.keys(headersFor(url, credentials))).toEqual(['User-Agent']);
    },
  );

  test('the login is not sent without TLS, and no error shows it', () => {
    expect(() => headersFor('ws://clouddata.scratch.mit.edu', credentials)).toThrow(/only to wss/);
    expect(() => headersFor(scratch, { version: '1', sessionId: 'hunter2\r\nX: y' })).toThrow(
      /^(?!.*hunter2).*SCRATCH_SESSION_ID/,
    );
  });

  test('a contact cannot add a header', () => {
    expect(() => headersFor('ws://127.0.0.1', { version: '1', contact: 'me\r\nCookie: x' })).toThrow(
      /one line/,
    );
  });
});
