import type { Machine, World } from '../sim/world.ts';
import { type ProjectOptions, RunningProject } from './running-project.ts';

const LINK_DELAY_MS = 100;

/** What a test needs of a peer, whether it is made of blocks or runs in Node. */
export interface Player {
  readonly id: string;
  readonly userIds: string[];
  readonly awayIds: string[];
  readonly received: { from: string; text: string; atMs: number }[];
  /** Returns a function that reports the send's status, in the sprite's words. */
  send(to: string, text: string): () => string;
  /** The same, to everyone. */
  tell(text: string): () => string;
}

export class BlocksPlayer implements Player {
  readonly project: RunningProject;
  readonly received: Player['received'] = [];
  /** One for each "user gone". */
  readonly gone: { id: string; name: string; atMs: number }[] = [];

  constructor(world: World, project: RunningProject) {
    this.project = project;
    const { runtime } = project.vm;
    const startHats = runtime.startHats.bind(runtime);
    runtime.startHats = (opcode, fields, target) => {
      if (fields?.BROADCAST_OPTION === 'new message') {
        this.received.push({
          from: project.read('sender id'),
          text: project.read('message'),
          atMs: world.nowMs,
        });
      }
      if (fields?.BROADCAST_OPTION === 'user gone')
        this.gone.push({
          id: project.read('gone user id'),
          name: project.read('gone user'),
          atMs: world.nowMs,
        });
      return startHats(opcode, fields, target);
    };
  }

  get id(): string {
    return this.project.read('my id');
  }

  get userIds(): string[] {
    return this.project.read('user ids');
  }

  get awayIds(): string[] {
    return this.project.read('away user ids');
  }

  send(to: string, text: string) {
    this.project.call('send %s to %s', text, to);
    return this.#lastStatus();
  }

  tell(text: string) {
    this.project.call('send %s to everyone', text);
    return this.#lastStatus();
  }

  #lastStatus() {
    const number = this.project.read('send number');
    return () => this.project.read('send status')[number - 1];
  }
}

export class NodePlayer implements Player {
  readonly machine: Machine;
  readonly received: Player['received'] = [];

  constructor(world: World, machine: Machine) {
    this.machine = machine;
    machine.peer.on('message', ({ from, data }) => {
      this.received.push({ from: from.id, text: data as string, atMs: world.nowMs });
    });
  }

  get id() {
    return this.machine.peer.id;
  }

  get userIds() {
    return this.machine.peer.users.map(({ id }) => id);
  }

  get awayIds() {
    return this.machine.peer.away.map(({ id }) => id);
  }

  send(to: string, text: string) {
    let status = 'waiting';
    this.machine.peer.send(to, text).then(
      () => (status = 'delivered'),
      (error) => (status = `${error.delivery}: ${error.message}`),
    );
    return () => status;
  }

  tell(text: string) {
    let status = 'waiting';
    void this.machine.peer.broadcast(text).then((outcomes) => {
      status = outcomes.every(({ ok }) => ok) ? 'delivered' : 'unknown: it did not reach everyone';
    });
    return () => status;
  }
}

/** Opens a project and presses its green flag. */
export async function addBlocks(world: World, username: string, options: ProjectOptions = {}) {
  const player = new BlocksPlayer(world, await RunningProject.open(world, { username, ...options }));
  player.project.greenFlag();
  return player;
}

export async function addNode(world: World, name: string) {
  const player = new NodePlayer(world, world.add(name));
  await world.settle(player.machine.peer.join());
  return player;
}

export const ADD = { blocks: addBlocks, Node: addNode };

export const listsAgree = (players: Player[]) =>
  players.every(
    (one) =>
      one.userIds.length === players.length - 1 &&
      players.every((other) => other === one || one.userIds.includes(other.id)),
  );

export const meet = (world: World, players: Player[], limitMs = 30_000) =>
  world.runUntil(() => listsAgree(players), limitMs);

/** A room whose lists agree. */
export async function mixedRoom(
  world: World,
  projectCount: number,
  nodeCount: number,
  options?: ProjectOptions,
) {
  const projects: BlocksPlayer[] = [];
  const nodes: NodePlayer[] = [];
  while (projects.length < projectCount)
    projects.push(await addBlocks(world, `blocks${projects.length}`, options));
  while (nodes.length < nodeCount) nodes.push(await addNode(world, `node${nodes.length}`));
  const everyone = [...projects, ...nodes];
  await meet(world, everyone, 1000 * Math.max(30, everyone.length));
  return { projects, nodes, everyone };
}

/** Returns how much longer than the link's mean delay each lone message took, in rising order. */
export async function extraDelaysMs(world: World, from: Player, to: Player, count: number) {
  const delaysMs: number[] = [];
  while (delaysMs.length < count) {
    await world.run(500 + 500 * world.random());
    const sentAtMs = world.nowMs;
    await outcome(world, from.send(to.id, 'Wazzup!'));
    delaysMs.push(to.received[to.received.length - 1].atMs - sentAtMs - LINK_DELAY_MS);
  }
  return delaysMs.sort((a, b) => a - b);
}

export const textsOf = (player: Player) => player.received.map(({ text }) => text);

/** Resolves with the send's last status. */
export async function outcome(world: World, status: () => string, limitMs = 120_000) {
  await world.runUntil(() => status() !== 'waiting', limitMs);
  return status();
}

export function randomText(length: number, random: () => number) {
  return String.fromCharCode(...Array.from({ length }, () => 32 + Math.floor(random() * 95)));
}
