// One player of `cloudpost play`. Each has a frame of its own, so that keys, sockets and extensions stay apart.
import type { Write } from './cloud-link.ts';
import type { Entry } from './messages.ts';
import { takeOverSockets } from './network.ts';
import type { ProjectFiles } from './project-files.ts';
import type { Scaffolding } from './scaffolding.ts';
import { startStage, wakeSound, whyNotStarted } from './stage.ts';
import { Throttle } from './throttle.ts';

export interface FrameListener {
  onStatus(isOnline: boolean): void;
  onProblem(problem: Pick<Entry, 'text' | 'topic'>): void;
}

export type FrameWindow = Window & { player?: typeof player };

const { room = '', maxVariables } = document.body.dataset;
const clock = {
  now: () => performance.now(),
  after: (delayMs: number, act: () => void) => void setTimeout(act, delayMs),
};
let stage: Scaffolding | undefined;

// "ask and wait" focuses its box, which would take the keyboard from another player.
const { focus } = HTMLInputElement.prototype;
HTMLInputElement.prototype.focus = function (options) {
  if (document.hasFocus()) focus.call(this, options);
};

function paceAsScratch(send: (write: Write) => void, listener: FrameListener): (write: Write) => void {
  const throttle = new Throttle(clock, send);
  return (write) => {
    const skipped = throttle.write(write);
    // When a newer value of the same variable takes its place, nothing is missed for long.
    if (!skipped || skipped.name === write.name) return;
    listener.onProblem({
      topic: `skipped ${skipped.name}`,
      text: `A change to ${skipped.name} was not sent. Scratch sends only one cloud change every 0.1 seconds.`,
    });
  };
}

function reportOrdinaryVariables({ vm }: Scaffolding, listener: FrameListener): void {
  for (const { name, isCloud } of Object.values(vm.runtime.getTargetForStage().variables)) {
    if (name.startsWith('☁') && !isCloud) {
      listener.onProblem({
        text: `${name} is not shared. A project may have ${maxVariables} cloud variables, each made as one.`,
      });
    }
  }
}

const player = {
  setOffline: takeOverSockets(),

  /** Rejects with words for the author. */
  async start(name: string, files: Promise<ProjectFiles>, listener: FrameListener): Promise<void> {
    const started = await startStage(document.body, files, {
      name,
      room,
      maxVariables: Number(maxVariables),
      pace: (send) => paceAsScratch(send, listener),
      onStatus: listener.onStatus,
    }).catch((error) => Promise.reject(new Error(whyNotStarted(error))));
    stage = started;
    reportOrdinaryVariables(started, listener);
  },

  takeKeyboard(): void {
    window.focus();
    document.querySelector<HTMLElement>('.sc-question-input')?.focus();
  },

  setAudible(isAudible: boolean): void {
    if (!stage?.audioEngine) return;
    stage.audioEngine.inputNode.gain.value = Number(isAudible);
    wakeSound(stage);
  },

  greenFlag: () => stage?.greenFlag(),
  stop: () => stage?.stopAll(),
};

Object.assign(window, { player });
