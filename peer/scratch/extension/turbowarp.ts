/** The little that we use of TurboWarp's API for extensions that run without its sandbox. */
export interface TurboWarp {
  vm: { runtime: Runtime };
  extensions: { unsandboxed: boolean; register(extension: object): void };
  /** In the editor, this asks the user. */
  canFetch(url: string): Promise<boolean>;
}

export type Thread = object;

export interface Runtime {
  on(event: 'BEFORE_EXECUTE' | 'PROJECT_STOP_ALL', listener: () => void): void;
  startHats(opcode: string): Thread[] | undefined;
  isActiveThread(thread: Thread): boolean;
  targets: { blocks: { _blocks: Record<string, { opcode: string }> } }[];
  ioDevices: { userData: { getUsername(): string } };
}

export type Value = string | number | boolean;
