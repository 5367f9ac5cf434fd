/** The little that we use of TurboWarp's API for extensions that run without its sandbox. */
export interface TurboWarp {
  vm: { runtime: Runtime };
  extensions: { unsandboxed: boolean; register(extension: object): void };
  /** In the editor, this asks the user. */
  canFetch(url: string): Promise<boolean>;
}

export type Thread = object;

/** The sprite, clone or stage that a thread runs on. */
export interface Target {
  isStage: boolean;
  x: number;
  y: number;
  direction: number;
  /** From 0. */
  currentCostume: number;
  setXY(x: number, y: number): void;
  setDirection(degrees: number): void;
  setCostume(index: number): void;
}

export interface Runtime {
  on(event: 'BEFORE_EXECUTE' | 'PROJECT_STOP_ALL', listener: () => void): void;
  startHats(opcode: string): Thread[] | undefined;
  isActiveThread(thread: Thread): boolean;
  targets: { blocks: { _blocks: Record<string, { opcode: string }> } }[];
  ioDevices: { userData: { getUsername(): string } };
}

export type Value = string | number | boolean;
