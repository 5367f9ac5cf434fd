import { vi } from 'vitest';
import { blockGroups, DEFAULTS } from '../../peer/scratch/extension/blocks.ts';
import { Player } from '../../peer/scratch/extension/player.ts';
import { runtimeOn } from '../../simulator/runtime.ts';

/** The blocks in a stand-in for TurboWarp, which lets them open no real socket. */
export function load(opcodes = [], target = {}) {
  const targets = [{ blocks: { _blocks: opcodes.map((opcode) => ({ opcode })) } }];
  const listeners = {};
  /** By a hat's opcode. Each runs whole as it starts, once the hat has its event. */
  const scripts = {};
  const started = [];
  const runtime = {
    on: (event, listener) => Object.assign(listeners, { [event]: listener }),
    startHats: (opcode) => (scripts[opcode] ? [started.push(scripts[opcode])] : []),
    isActiveThread: () => false,
    targets,
    ioDevices: { userData: { getUsername: () => 'alice' } },
  };
  const canFetch = vi.fn(async () => false);
  const player = new Player({ vm: { runtime }, canFetch });
  const blocks = Object.assign({}, ...blockGroups(player));
  const thread = { target };
  return {
    player,
    canFetch,
    stop: () => listeners.PROJECT_STOP_ALL(),
    when: (opcode, script) => Object.assign(scripts, { [`cloudpost_${opcode}`]: script }),
    frame() {
      listeners.BEFORE_EXECUTE();
      for (const script of started.splice(0)) script();
    },
    run: (opcode, inputs = {}) => blocks[opcode].run({ ...DEFAULTS, ...inputs }, thread),
  };
}

export async function joinProject(world, NAME, opcodes = []) {
  const project = load(opcodes.map((opcode) => `cloudpost_${opcode}`));
  const computer = world.addComputer();
  const runtime = runtimeOn(computer);
  project.canFetch.mockResolvedValue(true);
  project.player.options = { runtime };
  const frame = () => {
    project.frame();
    runtime.clock.after(33, frame);
  };
  frame();
  await world.settle(project.run('join', { NAME }));
  const lastSend = () => ['status', 'problem'].map((DETAIL) => project.run('lastSend', { DETAIL }));
  return { ...project, lastSend };
}
