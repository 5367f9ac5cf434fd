import Packager from '@turbowarp/packager';
import type { Browser } from 'playwright-core';
import { serveFiles } from './serve-files.ts';

export interface PackagedOptions {
  /** Our own server. It is required, because the packager's default is TurboWarp's. */
  cloudUrl: string;
  room?: string;
  username?: string;
  /** The source of each custom extension. */
  extensions?: string[];
  /** Default: true, as in TurboWarp. */
  isCompiled?: boolean;
}

async function packageProject(sb3: Uint8Array, options: PackagedOptions): Promise<Uint8Array> {
  const { cloudUrl, room = '1', username = 'player1234', extensions = [], isCompiled = true } = options;
  if (new URL(cloudUrl).hostname !== '127.0.0.1') throw new Error(`${cloudUrl} is not on loopback`);
  const packager = new Packager.Packager();
  packager.project = await Packager.loadProject(sb3);
  packager.options.cloudVariables.cloudHost = cloudUrl;
  packager.options.compiler.enabled = isCompiled;
  packager.options.controls.greenFlag.enabled = true;
  packager.options.controls.stopAll.enabled = true;
  Object.assign(packager.options, {
    projectId: room,
    username,
    autoplay: true,
    extensions: extensions.map((source) => `data:text/javascript,${encodeURIComponent(source)}`),
  });
  return (await packager.package()).data;
}

/** Packages a project with TurboWarp's packager, and starts it in a new page, where `vm` is a global. */
export async function runPackaged(browser: Browser, sb3: Uint8Array, options: PackagedOptions) {
  const site = await serveFiles({ 'index.html': await packageProject(sb3, options) });
  const page = await browser.newPage({ viewport: { width: 480, height: 400 } });
  const errors: Error[] = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(`http://127.0.0.1:${site.port}/`).finally(site.close);
  await page.waitForFunction(() => globalThis.vm?.runtime.frameLoop.running);

  return {
    page,
    errors,
    /** A variable or a list, of the stage or of any sprite. */
    read: (name: string) =>
      page.evaluate(
        (name) =>
          vm.runtime.targets.flatMap((t) => Object.values(t.variables)).find((v) => v.name === name).value,
        name,
      ),
    broadcast: (name: string) =>
      page.evaluate(
        (name) => void vm.runtime.startHats('event_whenbroadcastreceived', { BROADCAST_OPTION: name }),
        name,
      ),
    greenFlag: () => page.click('.green-flag-button'),
    stop: () => page.click('.stop-all-button'),
  };
}
