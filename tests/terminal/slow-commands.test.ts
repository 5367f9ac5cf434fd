import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { checkersLobby } from '../../peer/games/index.ts';
import { until } from '../../peer/terminal/until.ts';
import { runCli } from '../support/cli.ts';
import { localRoom } from './local-room.ts';

async function demoWithoutTerminal() {
  const { code, stdout, stderr } = await runCli(['demo']);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/claim .*readback .*receives "Wazzup!".*confirmed.*release/s);
  expect(stdout).toMatch(/loses alice's write.*retry .*confirmed/s);
  expect(stdout).toMatch(/1\. alice \d+-\d+.*3\. bob \d+/s);
  expect(stdout).toMatch(/carol +dies.*removed carol \(unresponsive\), and now lists bob\n$/s);
}

async function killedMidFile(link) {
  const room = await localRoom();
  const bob = await room.listener(['--link', link]);
  const carol = await room.peer('carol', { link });
  const sender = room.start(['send', 'bob', '--link', link, '--grace', '1', '--file', '-']);
  sender.child.stdin.end(randomBytes(20_000));
  let fullWrites = 0;
  await new Promise((resolve) =>
    carol.on('variable', ({ value }) => value.length > 200 && ++fullWrites === 3 && resolve(0)),
  );
  bob.child.kill('SIGKILL');
  const { code, stderr } = await sender.exited;
  expect(code).toBe(1);
  expect(stderr).toMatch(/Waiting up to 1 s.*\nerror: bob stopped answering.*\n$/);
  expect((await bob.exited).stdout).toBe('');
}

async function unknownRecipient() {
  const { code, stderr } = await (await localRoom()).run(['send', 'nobody', 'Hello!']);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^error: .*nobody.*\n$/);
}

async function botPlaysAndResignsOnSigterm() {
  const room = await localRoom();
  const bot = room.start(['checkers', '--bot', '--name', 'robot']);
  await bot.printed(/Waiting for invitations/, 'stderr');
  const match = await checkersLobby(await room.peer('alice')).invite('robot');
  await until(match, ({ legalMoves }) => legalMoves.length);
  await match.move('11-15');
  await bot.printed(/alice \(black\) plays robot \(white\).\n1\. alice 11-15\n1\. robot \d+-\d+\n/);
  bot.child.kill('SIGTERM');
  const { result } = await until(match, ({ result }) => result);
  expect(result).toEqual({ kind: 'won', winner: 'black', reason: 'resigned' });
}

// They spend their time waiting, so they share it. Separate concurrent tests would share `onTestFinished`.
test('real processes: the printed demo, SIGKILL mid-file on each link, an unknown name, and a bot', async () => {
  await Promise.all([
    demoWithoutTerminal(),
    killedMidFile('lanes'),
    killedMidFile('classic'),
    unknownRecipient(),
    botPlaysAndResignsOnSigterm(),
  ]);
});
