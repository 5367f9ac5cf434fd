import { nodeRuntime } from '../../peer/runtimes/node/runtime.ts';
import type { World } from '../sim/world.ts';

const { clock, random } = nodeRuntime;

function realComputer(url: string) {
  let socket;
  let isOpen = false;
  function connect(listener) {
    const onOpen = () => {
      isOpen = true;
      listener.onOpen();
    };
    socket = nodeRuntime.connect(url, { 'User-Agent': 'test' }, { ...listener, onOpen });
    // As in Scratch, what is set before the socket opens is lost.
    return { ...socket, send: (text) => isOpen && socket.send(text) };
  }
  return { random, connect, kill: () => socket.close() };
}

/** Stands in for a simulated world, so that a project can meet programs that run on a real cloud. */
export function realWorld(url: string) {
  return {
    clock,
    random,
    addComputer: () => realComputer(url),
    get nowMs() {
      return clock.now();
    },
  } as unknown as World;
}
