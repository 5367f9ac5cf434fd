import { stripVTControlCharacters } from 'node:util';
import { renderUnicodeCompact } from 'uqr';
import { expect, test } from 'vitest';
import { pageLines } from '../../cloud-server/serve/addresses.ts';

const LOOPBACK = { family: 'IPv4', internal: true, address: '127.0.0.1' };
const WIFI = { family: 'IPv4', internal: false, address: '192.0.2.20' };
const pages = { origin: 'http://127.0.0.1:9080', token: 'abc', hasGame: true };

test.each(['0.0.0.0', '::'])('on %s, a phone is given the console and the game', (host) => {
  expect(pageLines({ ...pages, host }, { lo: [LOOPBACK], wlan0: [WIFI] })).toEqual([
    'Console    http://127.0.0.1:9080/console#token=abc',
    expect.stringContaining('Console    http://192.0.2.20:9080/console#token=abc  ('),
    expect.stringContaining('Poster     http://192.0.2.20:9080/_cloudpost/poster  ('),
    expect.stringContaining('Game       http://192.0.2.20:9080/  ('),
  ]);
});

test('the QR code holds the address that players type, and not the token', () => {
  const game = pageLines({ ...pages, host: '0.0.0.0' }, { lo: [LOOPBACK], wlan0: [WIFI] }).at(-1);
  expect(stripVTControlCharacters(game)).toContain(
    renderUnicodeCompact('http://192.0.2.20:9080/', { border: 2 }),
  );
});

test('no address is offered that the server does not listen on', () => {
  const lines = pageLines({ ...pages, host: '127.0.0.1' }, { lo: [LOOPBACK], wlan0: [WIFI] });
  expect(lines).toEqual([expect.stringContaining('Console'), expect.stringContaining('this machine only')]);
});

test('a machine that is on no network says so', () => {
  const lines = pageLines({ ...pages, host: '0.0.0.0' }, { lo: [LOOPBACK] });
  expect(lines).toEqual([expect.stringContaining('Console'), expect.stringContaining('on no network')]);
});
