// The part of TurboWarp's player that we use. It comes with no types, and its script sets a global.

export interface CloudProvider {
  enable(): void;
  handleUpdateVariable(name: string, value: string | number): void;
}

export interface Scaffolding {
  shouldConnectPeripherals: boolean;
  usePackagedRuntime: boolean;
  audioEngine?: { inputNode: GainNode; audioContext: AudioContext };
  renderer: { createSVGSkin(svg: string, centre?: number[]): number };
  storage: {
    addHelper(helper: { load(type: unknown, id: string, format: string): Promise<unknown> }): void;
    createAsset(type: unknown, format: string, data: Uint8Array, id: string): unknown;
  };
  vm: {
    postIOData(device: string, data: object): void;
    setCompilerOptions(options: { warpTimer: boolean }): void;
    runtime: {
      cloudOptions: { limit: number };
      ioDevices: { keyboard: { _keysPressed: string[] } };
      getTargetForStage(): { variables: Record<string, { name: string; isCloud: boolean }> };
    };
  };
  setup(): void;
  appendTo(element: HTMLElement): void;
  relayout(): void;
  setUsername(name: string): void;
  setAccentColor(colour: string): void;
  addCloudProvider(provider: CloudProvider): void;
  setExtensionSecurityManager(rules: Record<string, (url: string) => unknown>): void;
  loadProject(json: string): Promise<void>;
  greenFlag(): void;
  stopAll(): void;
}

export function createScaffolding(): Scaffolding {
  const { Scaffolding } = window as unknown as { Scaffolding?: { Scaffolding: new () => Scaffolding } };
  if (!Scaffolding) throw new Error('Part of the page did not arrive. Reload it.');
  const scaffolding = new Scaffolding.Scaffolding();
  scaffolding.shouldConnectPeripherals = false;
  scaffolding.usePackagedRuntime = true;
  scaffolding.setup();
  // A packaged project has these globals, and extensions count on them.
  Object.assign(window, { scaffolding, vm: scaffolding.vm });
  scaffolding.setAccentColor('#5b47e0');
  // Or a loop that runs without screen refresh, and never ends, would freeze the whole tab.
  scaffolding.vm.setCompilerOptions({ warpTimer: true });
  scaffolding.setExtensionSecurityManager({
    getSandboxMode: () => 'unsandboxed',
    canOpenWindow: () => false,
    canRedirect: () => false,
    canLoadExtensionFromProject(url) {
      if (url.startsWith('data:')) return true;
      throw new Error(
        `It needs an extension from the internet: ${url}. In TurboWarp, add that extension from a file, and save again.`,
      );
    },
  });
  return scaffolding;
}
