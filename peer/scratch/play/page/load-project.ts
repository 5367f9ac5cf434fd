// Loads an .sb3 into the player, faster than it does by itself: four players of a project must start in a few seconds.
import type { Scaffolding } from './scaffolding.ts';

/** The server hands out the library's own file under this name. */
const FFLATE = './fflate.js';
const fflate: Promise<typeof import('fflate')> = import(FFLATE);

/** The player would unzip a file again for each costume that uses it, in many small steps. */
async function unzip(bytes: ArrayBuffer): Promise<Map<string, Uint8Array>> {
  const files = Object.entries((await fflate).unzipSync(new Uint8Array(bytes)));
  // Zipping a folder puts everything one level down.
  return new Map(files.map(([path, data]) => [path.replace(/^[^/]*\//, ''), data]));
}

/** Letters and avatars are often in several sprites. Returns a function that ends the sharing. */
function prepareEachDrawingOnce({ renderer }: Scaffolding): () => void {
  const { createSVGSkin } = renderer;
  const skinsByDrawing = new Map<string, number>();
  renderer.createSVGSkin = (svg, centre) => {
    const drawing = `${centre} ${svg}`;
    const skin = skinsByDrawing.get(drawing) ?? createSVGSkin.call(renderer, svg, centre);
    skinsByDrawing.set(drawing, skin);
    return skin;
  };
  return () => Object.assign(renderer, { createSVGSkin });
}

export async function loadProject(scaffolding: Scaffolding, bytes: ArrayBuffer): Promise<void> {
  const { storage } = scaffolding;
  const files = await unzip(bytes);
  storage.addHelper({
    async load(type, id, format) {
      // A copy, because decoding a sound uses its bytes up.
      const data = files.get(`${id}.${format}`)?.slice();
      return data ? storage.createAsset(type, format, data, id) : null;
    },
  });
  // Drawings are shared only while loading, since an extension may change one that it has made.
  const endSharing = prepareEachDrawingOnce(scaffolding);
  await scaffolding.loadProject(new TextDecoder().decode(files.get('project.json'))).finally(endSharing);
  files.clear();
}
