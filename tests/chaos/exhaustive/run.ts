import { names, World } from '../../sim/world.ts';
import { Messages } from '../actors/messages.ts';
import { findFaults, waitForCalm } from '../checkers/index.ts';
import { History } from '../history.ts';
import type { LibraryPeer } from '../participant.ts';
import type { Steps, Story } from './stories.ts';

/** What goes wrong at one delivery. A number is the index of a peer, which is killed just before it. */
export type Mishap = 'lose' | 'repeat' | 'delay' | number;

/** Mishaps by the number of their delivery, counting from the story's beginning. */
export type Schedule = Record<number, Mishap>;

/** Two later writes overtake a delayed one, and a delayed claim comes just before its rival reads back. */
export const DEFAULT_DELAY_MS = 250;
const REST_MS = 1500;
const STORY_LIMIT_MS = 300_000;

/** Applies the schedule to each update on its way to a peer, until it is told to stop. Counts them all. */
function interfere(history: History, peers: LibraryPeer[], schedule: Schedule, delayMs: number) {
  const tap = { deliveries: 0, isOn: true };
  for (const { machine } of peers) {
    machine.filterText = (text, deliver) => {
      for (const line of text.split('\n').filter(Boolean)) {
        const mishap = tap.isOn && !machine.isDead ? schedule[tap.deliveries++] : undefined;
        if (mishap !== undefined) history.note(`${mishap}: ${line} on its way to ${machine.peer.name}`);
        if (typeof mishap === 'number') peers[mishap].kill();
        if (mishap === 'delay') history.world.clock.after(delayMs, () => deliver(line));
        else if (mishap !== 'lose') deliver(line);
        if (mishap === 'repeat') deliver(line);
      }
    };
  }
  return tap;
}

function stepsOf(history: History, from: LibraryPeer, peers: LibraryPeer[], nobodyDies: boolean): Steps {
  const messages = history.actor(Messages) as Messages;
  const { world } = history;
  return {
    join: () => from.join(),
    async send(index) {
      const sent = {
        from,
        to: peers[index],
        data: messages.sent.length,
        atMs: world.nowMs,
        mustSucceed: false,
      };
      await messages.send(sent);
      sent.mustSucceed = nobodyDies && sent.to.endedAtMs === undefined;
    },
    wait: (durationMs) => new Promise((resolve) => from.peer.clock.after(durationMs, resolve)),
    leave: () => from.leave(),
  };
}

/** One telling of a story, on a link with no jitter and no faults but those in the schedule. */
export async function runStory(story: Story, schedule: Schedule, delayMs = DEFAULT_DELAY_MS) {
  const world = new World({ link: story.link, faults: { jitterMs: 0 } });
  const history = new History(world, [Messages]);
  const peers = names(story.parts.length).map((name) => history.addPeer(name));
  const present = peers.slice(0, story.present);
  await world.settle(Promise.all(present.map((peer) => peer.join())));
  await world.runUntil(() => present.every(({ listedIds }) => listedIds.length === present.length - 1));
  await world.run(REST_MS);

  const tap = interfere(history, peers, schedule, delayMs);
  const nobodyDies = Object.values(schedule).every((mishap) => typeof mishap === 'string');
  const busy = new Set(peers);
  for (const [index, peer] of peers.entries())
    void story.parts[index](stepsOf(history, peer, peers, nobodyDies)).then(() => busy.delete(peer));
  const isOver = () => [...busy].every(({ isDead }) => isDead);
  const faults = await world.runUntil(isOver, STORY_LIMIT_MS).then(
    () => [],
    (error) => [`the story did not end: ${error.message}`],
  );
  // What the last step wrote is still on its way.
  await world.run(delayMs + 100);
  tap.isOn = false;
  await waitForCalm(history);
  faults.push(...findFaults(history), ...(story.checkers ?? []).flatMap((check) => check(history)));
  return { faults, deliveries: tap.deliveries, history };
}
