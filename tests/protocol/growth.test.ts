import { deflateRawSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { packBytes } from '../../protocol/codec/packed.ts';
import { plainEncoding, writeParcel } from '../../protocol/codec/parcel.ts';
import { toUtf8 } from '../../protocol/payload.ts';
import { capabilitiesOf } from '../../protocol/wire/capabilities.ts';
import { decodeRecords, encodeRecord } from '../../protocol/wire/records.ts';
import { HostilePeer } from '../chaos/hostile-peer.ts';
import { pair } from '../sim/workloads.ts';
import { LINKS } from '../sim/world.ts';

const parcel = (kind, text) => writeParcel(plainEncoding({ kind, bytes: toUtf8(text) }));

async function newerPeer(link) {
  const { world, bob, inbox } = await pair({ link });
  const newer = new HostilePeer(world, bob, 1000);
  await newer.pair();
  return { newer, bob, inbox };
}

describe.each(LINKS)('what a later version may write, on %s', (link) => {
  test.each([
    ['subtype', '800599123'],
    ['subtype with no body', '8000'],
  ])('a record of an unknown %s is skipped', async (_, unknown) => {
    const { newer, inbox } = await newerPeer(link);
    const data = {
      type: 'data',
      to: newer.victimAlias,
      seqno: newer.seqno,
      starts: true,
      digits: parcel(1, 'hi'),
    };
    newer.writeDigits(unknown + encodeRecord(data) + unknown);
    expect(inbox).toEqual(['hi']);
  });

  test.each([
    ['kind', parcel(7, 'new')],
    ['codec', '9113123'],
    ['role', parcel(4, '71 topic\nnew')],
    ['kind in an envelope', parcel(4, '07 topic\nnew')],
    ['kind in a bundle', parcel(0, '\x07\0\x03new')],
  ])('a parcel of an unknown %s loses nothing else', async (_, unknown) => {
    const { newer, inbox } = await newerPeer(link);
    newer.writeData(parcel(1, 'before') + unknown + parcel(1, 'after'), true);
    newer.writeData(parcel(1, 'later'), true);
    expect(inbox).toEqual(['before', 'after', 'later']);
  });

  test("a parcel of an unknown kind still joins deflate's dictionary", async () => {
    const { newer, inbox } = await newerPeer(link);
    const text = 'something that is said twice';
    const body = packBytes(deflateRawSync(text, { dictionary: toUtf8(text) }));
    newer.writeData(`${parcel(7, text)}312${body.length}${body}`, true);
    expect(inbox).toEqual([text]);
  });
});

test('capabilities past our own are skipped, and missing ones are 0', () => {
  const hello = { reads: 9, limitBytes: 2048 };
  const [longer] = decodeRecords(`8042001${'0'.repeat(19)}${'9'.repeat(20)}`);
  const [empty] = decodeRecords('800200');
  expect(capabilitiesOf(hello, longer)).toEqual({ ...capabilitiesOf(hello), refusesMessages: 1 });
  expect(capabilitiesOf(hello, empty)).toMatchObject({ refusesMessages: 0, brotli: true });
});
