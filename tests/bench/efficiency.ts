import { isDeepStrictEqual } from 'node:util';
import { randomBytes, seededRandom } from '../sim/random.ts';
import { pair, transfer } from '../sim/workloads.ts';
import { atLeast, atMost, type Figure, mean, median, overSeeds, show } from './figure.ts';
import {
  byteCount,
  letterName,
  moves,
  playerName,
  printable,
  prose,
  scoreboard,
  TEN_KB,
  wordName,
} from './inputs.ts';

type Options = Parameters<typeof pair>[0];

async function checkedTransfer(options: Options, messages: unknown[]) {
  const result = await transfer(options, messages);
  if (!isDeepStrictEqual(result.inbox, messages)) throw new Error('What arrived is not what was sent');
  return { ...result, bytes: messages.reduce<number>((total, data) => total + byteCount(data), 0) };
}

async function bytesPerWrite(options: Options, make: (random: () => number) => unknown[]) {
  const runs = await overSeeds(5, (seed) => checkedTransfer({ ...options, seed }, make(seededRandom(seed))));
  return mean(runs.map(({ bytes, writes }) => bytes / writes));
}

async function bytesPerSecond(options: Options, size: number, seeds: number) {
  const send = (seed) => checkedTransfer({ ...options, seed }, [randomBytes(size, seededRandom(seed))]);
  return mean((await overSeeds(seeds, send)).map(({ seconds }) => size / seconds));
}

/** With no jitter, the link's own delay is exactly 100 ms. */
async function loneDelayMs(link: 'lanes' | 'classic') {
  const { world, alice, inbox } = await pair({ link, faults: { jitterMs: 0 } });
  return median(
    await overSeeds(41, async (count) => {
      await world.run(1000 + 1000 * world.random());
      void alice.peer.send('bob', 'Wazzup!');
      return (await world.runUntil(() => inbox.length === count)) - 100;
    }),
  );
}

async function perWriteFigures(): Promise<Figure[]> {
  const cases = [
    [90, 'incompressible, 10 KB', (random) => [randomBytes(TEN_KB, random)], 'limit 106.3'],
    [244, 'English prose, 10 KB', () => [prose()], 'scratchattach 122'],
    [
      550,
      'JSON scoreboard, 10 KB, names like player4821',
      (r) => [scoreboard(r, playerName)],
      'scratchattach 122',
    ],
    [550, 'the same, names like cosmicotter42', (r) => [scoreboard(r, wordName)], 'scratchattach 122'],
    // A row of 32.9 bytes holds 53.2 random bits, so no coding at all could reach the target.
    [undefined, 'the same, names of random letters', (r) => [scoreboard(r, letterName)], 'limit 526'],
    [300, '200 JSON moves of 60 bytes', (random) => moves(200, random), 'scratchattach 60'],
  ] as const;
  const figures: Figure[] = [];
  for (const [target, name, make, rival] of cases) {
    const classic = show(await bytesPerWrite({ link: 'classic' }, make));
    const lanes = await bytesPerWrite({}, make);
    const [title, compare] = [`Bytes a write: ${name}`, `${rival}; classic ${classic}`];
    figures.push(
      target ? atLeast(target, title, lanes, '', compare) : { name: title, value: show(lanes), compare },
    );
  }
  return figures;
}

export async function measure(): Promise<Figure[]> {
  const hundred = async (link) => {
    const runs = await overSeeds(20, (seed) =>
      checkedTransfer({ link, seed }, [printable(100, seededRandom(seed))]),
    );
    return Math.max(...runs.map(({ writes }) => writes));
  };
  const lossyShare = async (link, size) =>
    (100 * (await bytesPerSecond({ link, faults: { loss: 0.2 } }, size, 5))) /
    (await bytesPerSecond({ link }, size, 1));
  const turbowarp = async (link) => (await bytesPerSecond({ link, profile: 'turbowarp' }, 2 ** 20, 1)) / 1000;
  const open = await bytesPerSecond({}, 100_000, 1);
  const sealed = await bytesPerSecond({ secret: 'open sesame' }, 100_000, 1);
  const slowLink = await bytesPerSecond({ faults: { delayMs: 5000, jitterMs: 500 } }, 100_000, 1);
  const fastLink = await bytesPerSecond({ faults: { delayMs: 1, jitterMs: 0 } }, 100_000, 1);
  const classicDelay = `classic ${show(await loneDelayMs('classic'), 'ms')}`;
  const classicLossy = `limit 80%; classic ${show(await lossyShare('classic', 100_000), '%')}`;
  const classicTurbo = `limit 415; classic ${show(await turbowarp('classic'))}`;
  return [
    atMost(
      10,
      "Lone message: median delay above the link's own",
      await loneDelayMs('lanes'),
      'ms',
      classicDelay,
    ),
    ...(await perWriteFigures()),
    atMost(
      1,
      'Writes for any 100 printable characters',
      await hundred('lanes'),
      '',
      `classic ${await hundred('classic')}`,
    ),
    atLeast(904, 'Goodput, 100 KB', open, 'B/s', 'limit 1063'),
    {
      name: 'The same on a 1 ms link, and on a 5 s link',
      value: `${show(fastLink)} and ${show(slowLink, 'B/s')}`,
    },
    atLeast(
      70,
      'Goodput at 20% loss both ways, of lossless',
      await lossyShare('lanes', 100_000),
      '%',
      classicLossy,
    ),
    atLeast(65, "A private room's goodput, of an open one's", (100 * sealed) / open, '%'),
    atLeast(250, '1 MiB incompressible on `turbowarp`', await turbowarp('lanes'), 'KB/s', classicTurbo),
  ];
}
