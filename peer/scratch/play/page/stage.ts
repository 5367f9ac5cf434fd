import { CloudLink, type Write } from './cloud-link.ts';
import { loadProject } from './load-project.ts';
import type { ProjectFiles } from './project-files.ts';
import { createScaffolding, type Scaffolding } from './scaffolding.ts';

export interface StageOptions {
  name: string;
  room: string;
  /** Cloud variables past this many become ordinary ones, as they do on Scratch. Default: no limit. */
  maxVariables?: number;
  /** Stands between the project's writes and the cloud, as a real client's limits do. */
  pace(send: (write: Write) => void): (write: Write) => void;
  onStatus(isOnline: boolean, problem: string): void;
}

/** Stored values have no end marker, and an empty room sends none. */
const STORED_VALUES_MS = 300;

/** Loads a project, connects it to the cloud, and clicks its green flag once it has the stored values. */
export async function startStage(
  element: HTMLElement,
  files: Promise<ProjectFiles>,
  options: StageOptions,
): Promise<Scaffolding> {
  const { name, room, maxVariables = Infinity } = options;
  const scaffolding = createScaffolding();
  const { vm } = scaffolding;
  vm.runtime.cloudOptions.limit = maxVariables;
  scaffolding.appendTo(element);
  new ResizeObserver(() => scaffolding.relayout()).observe(element);
  scaffolding.setUsername(name);
  await loadProject(scaffolding, await files);

  await new Promise<void>((start) => {
    const link = new CloudLink(name, room, {
      onWrite(varUpdate) {
        vm.postIOData('cloud', { varUpdate });
        start();
      },
      onStatus(isOnline, problem) {
        options.onStatus(isOnline, problem);
        setTimeout(start, STORED_VALUES_MS);
      },
    });
    const write = options.pace((paced) => link.write(paced));
    scaffolding.addCloudProvider({
      enable() {},
      handleUpdateVariable: (name, value) => write({ name, value }),
    });
  });
  // A key that is let go while the focus is elsewhere would stay down for ever.
  addEventListener('blur', () => vm.runtime.ioDevices.keyboard._keysPressed.splice(0));
  addEventListener('keydown', () => wakeSound(scaffolding));
  scaffolding.greenFlag();
  return scaffolding;
}

/** A browser holds sound back until someone uses the page, and "play sound until done" waits with it. */
export function wakeSound({ audioEngine }: Scaffolding): void {
  if (audioEngine?.audioContext.state === 'suspended') void audioEngine.audioContext.resume();
}

/** The player rejects with text as well as with errors, and some of that text is pages long. */
export function whyNotStarted(error: unknown): string {
  const text = (error as Error | undefined)?.message ?? `${error}`;
  return `This project could not start. ${text.slice(0, 300)}`;
}
