import { encodeLine } from '../../peer/client/cloud-messages.ts';
import { DEFAULT_ROOMS } from '../../peer/client/settings.ts';
import type { SocketListener } from '../../peer/index.ts';
import type { SimulateOptions } from '../../simulator/index.ts';
import { SimulatedWorld } from '../../simulator/world.ts';
import { Machine, type MachineOptions } from './machine.ts';

export type { Machine, SimulateOptions as WorldOptions };

export const LINKS = ['lanes', 'classic'] as const;

export const names = (count: number) => Array.from({ length: count }, (_, index) => `peer${index + 1}`);

/** Whether each of these lists exactly the others. */
export function listsAgree(machines: Machine[]): boolean {
  if (!machines.every(({ peer }) => peer.users.length === machines.length - 1)) return false;
  const ids = new Set(machines.map(({ peer }) => peer.id));
  return machines.every(({ peer }) => peer.users.every(({ id }) => ids.has(id)));
}

/** The world of `cloudpost/testing`, with tapped peers and with clients that are no peers. */
export class World extends SimulatedWorld {
  readonly machines: Machine[] = [];
  /** Sees each machine as it is added. */
  onAdd = (_machine: Machine) => {};

  /** Takes the world's options from an object that may hold others too. */
  constructor({ seed, profile, link, faults, network }: SimulateOptions = {}) {
    super({ seed, profile, link, faults, network });
  }

  add(name: string, options: MachineOptions = {}): Machine {
    const machine = new Machine(this, name, options);
    this.machines.push(machine);
    this.onAdd(machine);
    return machine;
  }

  async joinAll(peerNames: string[], options: MachineOptions = {}): Promise<Machine[]> {
    const machines = peerNames.map((name) => this.add(name, options));
    await this.settle(Promise.all(machines.map(({ peer }) => peer.join())));
    const lists = (a: Machine, b: Machine) => a === b || a.peer.users.some(({ id }) => id === b.peer.id);
    const isFull = ({ peer }: Machine) => peer.users.length >= machines.length - 1;
    await this.runUntil(
      () => machines.every(isFull) && machines.every((a) => machines.every((b) => lists(a, b))),
    );
    return machines;
  }

  connect(listener: SocketListener) {
    return this.server.connect(listener);
  }

  /** A client that is no peer, and writes whatever it is told to. It needs a moment to connect. */
  addStranger(room = DEFAULT_ROOMS[this.link]) {
    const onOpen = () => socket.send(encodeLine('handshake', 'stranger', room));
    const socket = this.connect({ onOpen, onText() {}, onClose() {} });
    return (name: string, value: string) => socket.send(encodeLine('set', 'stranger', room, { name, value }));
  }
}
