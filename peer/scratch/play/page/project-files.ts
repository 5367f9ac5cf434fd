/** What an .sb3 holds, by name. */
export type ProjectFiles = ReadonlyMap<string, Uint8Array>;

const RETRY_MS = 1000;
/** The server hands out the library's own file under this name. */
const FFLATE = './fflate.js';
const fflate: Promise<typeof import('fflate')> = import(FFLATE);

/** Keeps trying while the server is out of reach. Gives nothing if the server no longer has the file. */
async function download(url: string, onOffline?: () => void): Promise<ArrayBuffer | undefined> {
  for (;;) {
    try {
      const response = await fetch(url, { cache: 'no-cache' });
      return response.ok ? await response.arrayBuffer() : undefined;
    } catch {
      onOffline?.();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** The player would unzip a file again for each costume that uses it, in many small steps. */
export async function fetchProjectFiles(url: string, onOffline?: () => void): Promise<ProjectFiles> {
  const bytes = await download(url, onOffline);
  if (!bytes) throw new Error('Its file has gone.');
  const files = Object.entries((await fflate).unzipSync(new Uint8Array(bytes)));
  // Zipping a folder puts everything one level down.
  return new Map(files.map(([path, data]) => [path.replace(/^[^/]*\//, ''), data]));
}
