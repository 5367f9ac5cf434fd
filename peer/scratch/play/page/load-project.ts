// Loads a project into the player, faster than it does by itself: four players of a project must start in a few seconds.
import type { ProjectFiles } from './project-files.ts';
import type { Scaffolding } from './scaffolding.ts';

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

export async function loadProject(scaffolding: Scaffolding, project: ProjectFiles): Promise<void> {
  const { storage } = scaffolding;
  const files = new Map(project);
  storage.addHelper({
    async load(type, id, format) {
      const data = files.get(`${id}.${format}`);
      // A copy, because decoding a sound uses its bytes up.
      return data ? storage.createAsset(type, format, new Uint8Array(data), id) : null;
    },
  });
  // Drawings are shared only while loading, since an extension may change one that it has made.
  const endSharing = prepareEachDrawingOnce(scaffolding);
  await scaffolding.loadProject(new TextDecoder().decode(files.get('project.json'))).finally(endSharing);
  files.clear();
}
