import { createHash } from 'node:crypto';
import { strToU8, zipSync } from 'fflate';
import { type Declaration, declarations } from './data.ts';
import { type Blocks, type Column, layOut } from './layout.ts';

export interface Costume {
  name: string;
  width: number;
  height: number;
  /** The elements inside the `svg` tag. */
  drawing: string;
}

export interface Sprite {
  name: string;
  costumes: Costume[];
  columns: Column[];
  x: number;
  y: number;
  hidden?: boolean;
}

/** A variable or list shown on the stage. Positions are from the top left corner. */
export interface Monitor {
  of: { declaration: Declaration };
  x: number;
  y: number;
  width?: number;
  height?: number;
}

export interface Project {
  backdrop: Costume;
  sprites: Sprite[];
  monitors: Monitor[];
}

/** A zip holds local times, so a local date gives the same bytes in every time zone. */
const FIXED_TIME = new Date(2020, 0, 1, 12);

/** The bytes of an .sb3 file. */
export function packProject({ backdrop, sprites, monitors }: Project): Uint8Array {
  const files: Record<string, Uint8Array> = {};
  const packCostume = ({ name, width, height, drawing }: Costume) => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">${drawing}</svg>`;
    const assetId = createHash('md5').update(svg).digest('hex');
    const md5ext = `${assetId}.svg`;
    files[md5ext] = strToU8(svg);
    const centre = { rotationCenterX: width / 2, rotationCenterY: height / 2 };
    return { name, assetId, md5ext, dataFormat: 'svg', bitmapResolution: 1, ...centre };
  };
  const target = (name: string, costumes: Costume[], data: Declaration[], layerOrder: number) => ({
    name,
    ...packData(data),
    costumes: costumes.map(packCostume),
    currentCostume: 0,
    sounds: [],
    volume: 100,
    layerOrder,
  });

  const shared = new Set(monitors.map(({ of }) => of.declaration));
  const broadcasts: Record<string, string> = {};
  const packedSprites = sprites.map(({ name, costumes, columns, x, y, hidden }, index) => {
    const code = layOut(columns);
    checkCustomBlocks(name, code.blocks);
    const data = dataIn(code.blocks);
    for (const declaration of data) if (declaration.scope !== 'sprite') shared.add(declaration);
    for (const message of linkBroadcasts(code.blocks)) broadcasts[message] = message;
    const own = data.filter(({ scope }) => scope === 'sprite');
    const pose = { x, y, visible: !hidden, size: 100, direction: 90, draggable: false };
    return { isStage: false, ...target(name, costumes, own, index + 1), ...code, ...pose, broadcasts: {} };
  });
  const stage = { isStage: true, ...target('Stage', [backdrop], [...shared], 0), broadcasts, blocks: {} };
  const project = {
    targets: [stage, ...packedSprites],
    monitors: monitors.map(packMonitor),
    extensions: [],
    meta: { semver: '3.0.0', vm: '5.0.0', agent: 'cloudpost' },
  };
  // The editor keeps a monitor's place by its id, even when it goes on to open another project.
  const json = monitors.reduce(
    (text, { of: { declaration }, x, y }) =>
      text.replaceAll(`"${declaration.id}"`, `"${declaration.id}-${x}-${y}"`),
    JSON.stringify(project),
  );
  return zipSync({ 'project.json': strToU8(json), ...files }, { mtime: FIXED_TIME });
}

const isList = ({ initial }: Declaration): boolean => Array.isArray(initial);

function packData(data: Declaration[]) {
  const entries = (some: Declaration[]) =>
    Object.fromEntries(
      some.map(({ id, name, initial, scope }) => [id, [name, initial, ...(scope === 'cloud' ? [true] : [])]]),
    );
  return { variables: entries(data.filter((one) => !isList(one))), lists: entries(data.filter(isList)) };
}

function packMonitor({ of: { declaration }, x, y, width = 0, height = 0 }: Monitor) {
  const { id, name, initial } = declaration;
  const kind = isList(declaration)
    ? { mode: 'list', opcode: 'data_listcontents', params: { LIST: name } }
    : { mode: 'default', opcode: 'data_variable', params: { VARIABLE: name }, sliderMin: 0, sliderMax: 100 };
  return { id, ...kind, spriteName: null, value: initial, x, y, width, height, visible: true };
}

function dataIn(blocks: Blocks): Declaration[] {
  const ids = new Set(Object.values(blocks).map(({ fields }) => (fields?.VARIABLE ?? fields?.LIST)?.[1]));
  return [...declarations.values()].filter(({ id }) => ids.has(id));
}

/** Returns the broadcasts' names. hikkaku uses a name as its id, but leaves the id out of hats. */
function linkBroadcasts(blocks: Blocks): string[] {
  return Object.values(blocks).flatMap(({ fields, inputs }) => {
    const received = fields?.BROADCAST_OPTION;
    if (received) received[1] = received[0];
    const name = received?.[0] ?? (inputs?.BROADCAST_INPUT?.[1] as string[] | undefined)?.[1];
    return name === undefined ? [] : [String(name)];
  });
}

/** Scratch silently skips a custom block that its sprite does not define. */
function checkCustomBlocks(sprite: string, blocks: Blocks): void {
  const labels = (wanted: string): string[] =>
    Object.values(blocks)
      .filter(({ opcode }) => opcode === wanted)
      .map(({ mutation }) => (mutation as { proccode: string }).proccode);
  const defined = new Set(labels('procedures_prototype'));
  const missing = labels('procedures_call').find((label) => !defined.has(label));
  if (missing) throw new Error(`The sprite "${sprite}" uses "${missing}" without defining it.`);
}
