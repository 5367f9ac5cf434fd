export const ROOMS = [
  { name: 'lanes', link: 'lanes' },
  { name: 'classic', link: 'classic' },
  { name: 'a private room', link: 'lanes', secret: 'open sesame' },
] as const;

const forAWhile = (begin) => async (world, peer, durationMs) => {
  begin(world, peer, durationMs);
  await world.run(durationMs);
  world.heal(peer);
};

/** Each resolves when the fault ends. */
export const OUTAGES = {
  'a peer is cut off': forAWhile((world, peer) => world.cut(peer)),
  'a peer is not heard': forAWhile((world, peer) => world.cut(peer, 'out')),
  'a peer hears nothing': forAWhile((world, peer) => world.cut(peer, 'in')),
  'a peer is offline': forAWhile((world, peer) => world.disconnect(peer)),
  'a peer is frozen': forAWhile((world, peer, durationMs) => world.pause(peer, durationMs)),
  'the server restarts, and peers return 31 s apart': async (world) => {
    world.restartServer({ downMs: 5000, spreadMs: 31_000 });
    await world.run(36_000);
  },
  'the delay jumps to 10 s for two minutes': async (world) => {
    world.setFaults({ delayMs: 10_000 });
    await world.run(120_000);
    world.setFaults({ delayMs: 100 });
  },
};

/** Everyone sends rising numbers to each of the others, by name, until `stop`. */
export function chatter(world, machines, pauseMs) {
  const streams = machines.flatMap(({ peer: from }) =>
    machines
      .filter(({ peer }) => peer !== from)
      .map(({ peer: to }) => ({ from, to, sent: 0, heard: [], heardAtMs: 0 })),
  );
  const [failed, sends] = [[], []];
  let isStopped = false;
  for (const stream of streams) {
    const { from, to } = stream;
    to.on('message', (message) => {
      if (message.from.id !== from.id) return;
      stream.heard.push(message.data);
      stream.heardAtMs = world.nowMs;
    });
    const next = () => {
      if (isStopped) return;
      sends.push(from.send(to.name, stream.sent++).catch(({ code }) => failed.push(code)));
      from.clock.after(pauseMs, next);
    };
    from.clock.after(pauseMs * world.random(), next);
  }
  return {
    streams,
    async stop() {
      isStopped = true;
      await Promise.all(sends);
      const isWhole = ({ sent, heard }) =>
        heard.length === sent && heard.every((number, at) => number === at);
      const misdelivered = streams.filter((stream) => !isWhole(stream));
      return {
        failed,
        misdelivered: misdelivered.map(({ from, to, heard }) => `${from.name} to ${to.name}: ${heard}`),
      };
    },
  };
}

export function presenceSeenBy(peer) {
  const seen: string[] = [];
  peer.on('join', ({ name }) => seen.push(`join ${name}`));
  peer.on('leave', ({ user, reason }) => seen.push(`leave ${user.name} ${reason}`));
  peer.on('gone', ({ name }) => seen.push(`gone ${name}`));
  peer.on('replace', ({ user, by }) => seen.push(`replace ${user.name} by ${by.name}`));
  return seen;
}
