import { afterEach, describe, expect, test, vi } from 'vitest';
import { ReceiveWindow, SEQNO_MODULUS } from '../../protocol/channel/window.ts';
import { Handshake } from '../../protocol/roster/handshake.ts';
import { Roster } from '../../protocol/roster/roster.ts';
import { CRC_DIGITS, distance, withCrc } from '../../protocol/wire/digits.ts';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { ACTORS } from './actors/index.ts';
import { Messages } from './actors/messages.ts';
import { Presence } from './actors/presence.ts';
import { Sprites } from './actors/sprites.ts';
import { NO_FAULTS, type Plan, planFor } from './plan.ts';
import { replayCommand, runChaos } from './run.ts';

const PLANS = Array.from({ length: 400 }, (_, index) => planFor(index + 1));
const isSmall = ({ peers }: Plan) => peers <= 5;

/** Crowds and projects cost the most, so the slice has few of them. */
const SLICE = [
  ...PLANS.filter((plan) => isSmall(plan) && !plan.actors.includes(Sprites)).slice(0, 12),
  ...PLANS.filter((plan) => plan.peers === 2 && plan.stormMs < 15_000 && plan.actors.includes(Sprites)).slice(
    0,
    1,
  ),
  ...PLANS.filter(({ peers, actors }) => peers > 16 && peers < 22 && actors.length === 3).slice(0, 1),
];

test.each(SLICE)('seed $seed keeps every promise', async (plan) => {
  expect((await runChaos(plan)).faults, replayCommand(plan.seed)).toEqual([]);
});

test('the slice has every actor, a crowd and a private room', () => {
  expect(new Set(SLICE.flatMap(({ actors }) => actors))).toEqual(new Set(ACTORS));
  expect([SLICE.some(({ peers }) => peers > 16), SLICE.some(({ secret }) => secret)]).toEqual([true, true]);
});

test('the same seed gives the same trace, and another seed gives another', async () => {
  const [first, again, other] = [
    await runChaos(planFor(14)),
    await runChaos(planFor(14)),
    await runChaos(planFor(18)),
  ];
  expect(again.fingerprint).toBe(first.fingerprint);
  expect(other.fingerprint).not.toBe(first.fingerprint);
});

describe.each(['lanes', 'classic'] as const)('the checkers bite, on %s', (link) => {
  afterEach(() => void vi.restoreAllMocks());

  /** Short stories pass with the code whole, and are then run with a part of it taken out. */
  async function faultsWith(sabotage: () => void, faults: Plan['faults'], onAdd?: (machine, world) => void) {
    const calm = {
      profile: 'scratch',
      secret: undefined,
      peers: 3,
      incidentsPerSecond: 0,
      network: {},
    } as const;
    const sweep = async () => {
      const found: string[] = [];
      for (const seed of [2, 4]) {
        const plan = {
          ...planFor(seed),
          ...calm,
          actors: [Messages, Presence],
          link,
          faults: { ...NO_FAULTS, ...faults },
        };
        found.push(...(await runChaos(plan, onAdd)).faults);
      }
      return found.join('\n');
    };
    expect(await sweep()).toBe('');
    sabotage();
    return sweep();
  }

  test('without the CRC check', async () => {
    const { unwrap } = openWrapping;
    const skipCrc = () =>
      vi
        .spyOn(openWrapping, 'unwrap')
        .mockImplementation((value) => unwrap(withCrc(value.slice(0, -CRC_DIGITS))));
    // Most other damage only breaks the pairing, so it is aimed at the end of a frame's data.
    const damageData = (machine, world) => {
      machine.filterText = (text, deliver) =>
        deliver(
          text.replace(/(?<="\d{60,})\d(?=\d{10}")/g, (digit) => (world.random() < 0.2 ? digit ^ 1 : digit)),
        );
    };
    expect(await faultsWith(skipCrc, {}, damageData)).toMatch(/never sent it/);
  });

  test('without the duplicate filter', async () => {
    const { add } = ReceiveWindow.prototype;
    const takeRepeatsAsNew = () =>
      vi.spyOn(ReceiveWindow.prototype, 'add').mockImplementation(function (segment) {
        const { next } = this;
        const isRepeat = distance(next, segment.seqno, SEQNO_MODULUS) < 0;
        return add.call(this, isRepeat ? { ...segment, seqno: next } : segment);
      });
    // Acknowledgements are repeated so often that ordinary loss leaves few duplicates to filter.
    const loseMostAcks = (machine, world) => {
      machine.filterWrite = ({ value }) =>
        !openWrapping.unwrap(value).records?.some(({ type }) => type === 'ack') || world.random() < 0.4;
    };
    expect(await faultsWith(takeRepeatsAsNew, {}, loseMostAcks)).toMatch(/(arrived twice.*){3}/s);
  });

  test('without the grace', async () => {
    const outage = (machine, world) =>
      machine.peer.name === 'peer1' && world.clock.after(3000, () => machine.pause(25_000));
    const giveUpAtOnce = () =>
      vi.spyOn(Roster.prototype, 'drop').mockImplementation(function (member, cause) {
        this.remove(member, cause);
      });
    const startAfresh = () =>
      vi.spyOn(Roster.prototype, 'resume').mockImplementation(function (member, nowMs) {
        this.renew(member, nowMs);
      });
    expect(await faultsWith(giveUpAtOnce, {}, outage)).toMatch(/gone before the grace/);
    vi.restoreAllMocks();
    expect(await faultsWith(startAfresh, {}, outage)).toMatch(/not waited for/);
  });

  test('without the roster', async () => {
    const neverGreet = () => vi.spyOn(Handshake.prototype, 'handleFrame').mockReturnValue(undefined);
    expect(await faultsWith(neverGreet, {})).toMatch(/lists disagree/);
  });
});
