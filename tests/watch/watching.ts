import { watchRoom } from '../../peer/client/watch.ts';
import { quickSeal } from '../sim/machine.ts';
import type { World } from '../sim/world.ts';

/** A watcher in a simulated world, with all that it saw and all that it sent. */
export function watch(world: World, options = {}) {
  const sightings = [];
  const sent = [];
  const ear = { isDeaf: false };
  const runtime = {
    clock: world.clock,
    random: world.random,
    seal: quickSeal,
    connect(_url, _headers, listener) {
      const socket = world.connect({ ...listener, onText: (text) => ear.isDeaf || listener.onText(text) });
      const send = (text) => {
        sent.push(JSON.parse(text));
        socket.send(text);
      };
      return { send, close: () => socket.close() };
    },
  };
  const watcher = watchRoom({ link: world.link, runtime, ...options }, (seen) => sightings.push(seen));
  const of = (type) => sightings.filter((sighting) => sighting.type === type);
  const field = (type, name) => of(type).map((sighting) => sighting[name]);
  return { watcher, sightings, sent, ear, of, field };
}
