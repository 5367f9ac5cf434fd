import { createRequire } from 'node:module';
import { decodeLine, encodeLine } from '../../peer/client/cloud-messages.ts';
import { DEFAULT_ROOMS } from '../../peer/client/settings.ts';
import type { KitFile } from '../../peer/scratch/kit-files.ts';
import type { Computer } from '../../simulator/computer.ts';
import type { World } from '../sim/world.ts';
import { kitFile } from './kit-file.ts';
import { loadProject } from './loading.ts';
import { Throttle } from './throttle.ts';

const require = createRequire(import.meta.url);
const VirtualMachine = require('scratch-vm');
// With no renderer or storage, it would complain about every costume.
createRequire(require.resolve('scratch-vm'))('minilog').disable();

export const FRAME_MS = 1000 / 30;
const SOME_DAY_MS = Date.UTC(2026, 0, 1);

export interface ProjectOptions {
  file?: KitFile;
  /** A saved project, to load instead. */
  json?: string | Uint8Array;
  username?: string;
  /** How often the scripts may run in a frame. A project that draws anything gets one pass. */
  passes?: number;
}

/** A project from the kit in the real scratch-vm, on simulated time, behind Scratch's throttle. */
export class RunningProject {
  readonly vm = new VirtualMachine();
  readonly throttle: Throttle;
  /** What the project has set, before the throttle. */
  readonly writes: { atMs: number; name: string; value: string }[] = [];
  frameMs = FRAME_MS;
  clockOffsetMs = 0;
  /** Without a connection, sets are discarded and nothing arrives. */
  isOnline = true;
  /** If set, it acts as a packaged page: it waits so long after a close, and then sends each variable's newest value. */
  reconnectMs: (() => number) | undefined;
  /** If set, it gets the processor time of each of the VM's frames. Asking for that is too dear to do always. */
  frameCostsMs: number[] | undefined;
  /** Its network takes the same faults as a peer's. */
  readonly computer: Computer;
  readonly #world: World;
  readonly #Date: DateConstructor;
  readonly #unsent = new Map<string, string>();
  /** The VM searches all of them for a name, which tests do after every event. */
  readonly #variables = new Map();
  #socket;
  #cancelFrame = () => {};
  #cancelReconnect = () => {};

  static async open(world: World, options: ProjectOptions = {}) {
    const { file = 'cloudpost.sb3', username = '', passes = 1, json } = options;
    const project = new RunningProject(world, passes);
    const { vm } = project;
    await loadProject(vm, json ?? kitFile(file));
    vm.postIOData('userData', { username });
    vm.setCloudProvider({ updateVariable: (name, value) => project.#set(name, String(value)) });
    project.connect();
    project.#nextFrame(world.random() * FRAME_MS);
    return project;
  }

  constructor(world: World, passes: number) {
    this.#world = world;
    this.computer = world.addComputer();
    const now = () => Math.floor(SOME_DAY_MS + world.nowMs + this.clockOffsetMs);
    this.#Date = class extends Date {
      static override now = now;
      constructor(...parts) {
        super(...((parts.length > 0 ? parts : [now()]) as [number]));
      }
    } as DateConstructor;
    this.throttle = new Throttle(world.clock, (write) => {
      if (this.isOnline) this.#socket.send(encodeLine('set', 'player', DEFAULT_ROOMS.lanes, write));
      else if (this.reconnectMs) this.#unsent.set(write.name, write.value);
    });
    const { runtime } = this.vm;
    runtime.currentStepTime = FRAME_MS;
    let pass = 0;
    runtime.sequencer.timer = {
      start: () => (pass = 0),
      timeElapsed: () => (pass++ < passes ? 0 : Infinity),
    };
    this.#inside(() => runtime.updateCurrentMSecs());
  }

  /** Opens a new socket, which brings the stored values. */
  connect() {
    this.#socket?.close();
    this.#cancelReconnect();
    this.isOnline = true;
    this.#socket = this.computer.connect({
      onOpen: () => {
        this.#socket.send(encodeLine('handshake', 'player', DEFAULT_ROOMS.lanes));
        for (const [name, value] of this.#unsent)
          this.#socket.send(encodeLine('set', 'player', DEFAULT_ROOMS.lanes, { name, value }));
        this.#unsent.clear();
      },
      onText: (text) => {
        for (const line of this.isOnline ? text.split('\n').filter(Boolean) : []) {
          this.vm.postIOData('cloud', { varUpdate: decodeLine(line) });
        }
      },
      onClose: () => {
        this.isOnline = false;
        if (this.reconnectMs)
          this.#cancelReconnect = this.#world.clock.after(this.reconnectMs(), () => this.connect());
      },
    });
  }

  greenFlag() {
    this.#inside(() => this.vm.greenFlag());
  }

  stopSign() {
    this.vm.stopAll();
  }

  /** Like closing the tab. */
  kill() {
    this.#cancelFrame();
    this.#cancelReconnect();
    this.computer.kill();
  }

  /** No frames for a while, as when a laptop's lid is shut. */
  freeze(durationMs: number) {
    this.#cancelFrame();
    this.#nextFrame(durationMs);
  }

  /** A variable or a list, by name: a shared one, or one of the given sprite's. */
  variable(name: string, sprite = 'cloudpost') {
    const key = `${sprite}: ${name}`;
    if (this.#variables.has(key)) return this.#variables.get(key);
    const target = this.vm.runtime.getSpriteTargetByName(sprite);
    const found =
      target.lookupVariableByNameAndType(name, '') ?? target.lookupVariableByNameAndType(name, 'list');
    if (!found) throw new Error(`There is no variable "${name}"`);
    this.#variables.set(key, found);
    return found;
  }

  read(name: string, sprite?: string) {
    return this.variable(name, sprite).value;
  }

  /** Runs a custom block to its end, as clicking it in the editor would. */
  call(proccode: string, ...inputs: (string | number)[]) {
    const { runtime } = this.vm;
    const target = runtime.getSpriteTargetByName('cloudpost');
    const [, ids] = target.blocks.getProcedureParamNamesAndIds(proccode);
    const id = 'clicked block';
    const block = { next: null, parent: null, inputs: {}, fields: {}, shadow: false, topLevel: false };
    const slots = ids.map((name, index) => {
      const fields = { TEXT: { name: 'TEXT', value: inputs[index] } };
      target.blocks._blocks[id + index] = { ...block, id: id + index, opcode: 'text', shadow: true, fields };
      return [name, { name, block: id + index, shadow: id + index }];
    });
    const call = { id, opcode: 'procedures_call', inputs: Object.fromEntries(slots), mutation: { proccode } };
    target.blocks._blocks[id] = { ...block, ...call };
    delete target.blocks._cache._executeCached[id];
    delete target.blocks._cache.inputs[id];
    for (const index of ids.keys()) delete target.blocks._cache._executeCached[id + index];
    this.#inside(() => runtime.sequencer.stepThread(runtime._pushThread(id, target)));
  }

  click(target) {
    this.#inside(() => this.vm.runtime.startHats('event_whenthisspriteclicked', null, target));
  }

  #set(name: string, value: string) {
    this.writes.push({ atMs: this.#world.nowMs, name, value });
    this.throttle.write({ name, value });
  }

  #nextFrame(delayMs: number) {
    this.#cancelFrame = this.#world.clock.after(delayMs, () => {
      this.#nextFrame(this.frameMs);
      const before = this.frameCostsMs && process.cpuUsage();
      this.#inside(() => this.vm.runtime._step());
      if (!before) return;
      const { user, system } = process.cpuUsage(before);
      this.frameCostsMs.push((user + system) / 1000);
    });
  }

  /** The VM takes its clock and its dice from globals. */
  #inside(action: () => void) {
    const real = { Date, random: Math.random };
    globalThis.Date = this.#Date;
    Math.random = this.computer.random;
    try {
      action();
    } finally {
      globalThis.Date = real.Date;
      Math.random = real.random;
    }
  }
}
