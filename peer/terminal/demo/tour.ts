import { plainText } from '../../../common/printable.ts';
import type { LinkName } from '../../../protocol/limits.ts';
import { CLASSIC } from '../../../protocol/link/variables.ts';
import type { Peer } from '../../client/types.ts';
import { autoplayCheckers, checkersBot, checkersLobby } from '../../games/index.ts';
import { WAZZUP } from '../../games/phrases.ts';
import { createPeer } from '../../index.ts';
import { narrate } from '../checkers/narrate.ts';
import { aborted, untilInterrupted } from '../interruption.ts';
import { duration, messageOf } from '../plain-text.ts';
import { until } from '../until.ts';
import type { StartCloud } from './cloud.ts';
import { FaultySocket } from './faulty-socket.ts';

const CHECKERS_MOVES = 6;

/** The demo without a terminal: a short real run, told in lines of text. */
export function tour(startCloud: StartCloud, { name = 'alice' }: { name?: string }): Promise<void> {
  return untilInterrupted(async (stop) => {
    const cloud = await startCloud({ port: 0 });
    const run = new Tour(cloud.url);
    try {
      await Promise.race([run.play(name), aborted(stop)]);
    } finally {
      run.mute();
      await cloud.close();
      await Promise.all(run.peers.map((peer) => peer.close({ drainMs: 0 })));
    }
  });
}

class Tour {
  readonly peers: Peer[] = [];
  readonly #url: string;
  readonly #startMs = performance.now();
  #isMuted = false;

  constructor(url: string) {
    this.#url = url;
  }

  async play(name: string): Promise<void> {
    const [aliceSocket, carolSocket] = [new FaultySocket(), new FaultySocket()];
    const [alice, bob] = [this.#peer(name, 'classic', aliceSocket), this.#peer('bob', 'classic')];
    const onLanes = [
      this.#peer(name, 'lanes'),
      this.#peer('bob', 'lanes'),
      this.#peer('carol', 'lanes', carolSocket),
    ] as const;
    this.#print(`cloudpost demo: real peers on a local cloud at ${this.#url}.`);
    this.#print('Run it in a terminal to take part yourself.');
    await Promise.all(this.peers.map((peer) => peer.join()));

    this.#heading('A "Wazzup!" on the classic link, step by step');
    await this.#wazzup(alice, bob);

    this.#heading('A write is lost, so the sender retries');
    aliceSocket.loseNextWrite(CLASSIC.recipient, () =>
      this.#say('cloud', `loses ${alice.name}'s write to ${CLASSIC.recipient}`),
    );
    await this.#wazzup(alice, bob);

    this.#heading('The same "Wazzup!" on the lanes link');
    await this.#wazzup(onLanes[0], onLanes[1]);

    this.#heading('Checkers, with no referee: both sides check every move');
    await this.#checkers(onLanes[0], onLanes[1]);

    this.#heading('A peer dies without a goodbye');
    await this.#death(onLanes[0], onLanes[2], carolSocket);
  }

  mute(): void {
    this.#isMuted = true;
  }

  async #wazzup(from: Peer, to: Peer): Promise<void> {
    const removers = [
      ...[from, to].map((peer) =>
        peer.on('trace', ({ step, text }) => this.#say(peer.name, `${step.padEnd(10)} ${text}`)),
      ),
      to.on('message', ({ from, data }) =>
        this.#say(to.name, `receives ${JSON.stringify(data)} from ${from.name}`),
      ),
    ];
    const startMs = from.clock.now();
    this.#say(from.name, `sends "${WAZZUP}" to ${to.name}`);
    await from.send(to.name, WAZZUP);
    this.#say(from.name, `confirmed in ${duration(from.clock.now() - startMs)}`);
    await lockSeenFree(to);
    for (const remove of removers) remove();
  }

  async #checkers(black: Peer, white: Peer): Promise<void> {
    const options = { thinkMs: 100, depth: 2 };
    const opponent = checkersBot(white, options);
    const match = await checkersLobby(black).invite(white.name);
    narrate(match, (line) => this.#say('table', line));
    const player = autoplayCheckers(match, options);
    await until(match, ({ moves }) => moves.length >= CHECKERS_MOVES);
    player.stop();
    await match.resign();
    opponent.stop();
    await match.leave();
  }

  async #death(sender: Peer, victim: Peer, socket: FaultySocket): Promise<void> {
    const listed = () => `lists ${sender.users.map(({ name }) => name).join(', ')}`;
    const removed = new Promise((resolve) =>
      sender.on('leave', ({ user, reason }) => user.id === victim.id && resolve(reason)),
    );
    this.#say(sender.name, listed());
    socket.cut();
    this.#say(victim.name, 'dies');
    this.#say(sender.name, `sends "${WAZZUP}" to ${victim.name}`);
    await sender
      .send(victim.name, WAZZUP)
      .catch((error) => this.#say(sender.name, `failed: ${messageOf(error)}`));
    this.#say(sender.name, `removed ${victim.name} (${await removed}), and now ${listed()}`);
  }

  #peer(name: string, link: LinkName, socket?: FaultySocket): Peer {
    // The tour would otherwise stand still for a minute, waiting for the peer that it kills.
    const peer = createPeer({
      url: this.#url,
      name,
      link,
      graceMs: 0,
      runtime: socket && { connect: socket.connect },
    });
    this.peers.push(peer);
    return peer;
  }

  #heading(text: string): void {
    this.#print('');
    this.#print(`== ${text}`);
  }

  #say(who: string, text: string): void {
    const seconds = ((performance.now() - this.#startMs) / 1000).toFixed(2);
    this.#print(`${seconds.padStart(6)} s  ${who.padEnd(5)}  ${text}`);
  }

  #print(line: string): void {
    if (!this.#isMuted) process.stdout.write(`${plainText(line)}\n`);
  }
}

/** The classic link's last steps come after the confirmation. */
function lockSeenFree(peer: Peer): Promise<void> {
  const isFree = () => peer.link !== 'classic' || !peer.locks[0]?.holder;
  return new Promise((resolve) => {
    if (isFree()) resolve();
    else peer.on('variable', () => isFree() && resolve());
  });
}
