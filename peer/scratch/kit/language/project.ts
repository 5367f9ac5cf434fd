import { strToU8, zipSync } from 'fflate';
import { type Costume, type Files, packCostume, packSound, type Sound } from './assets.ts';
import { type Declaration, messageId } from './blocks.ts';
import type { Code } from './code.ts';
import { type Column, layOut } from './layout.ts';
import type { SavedData, SavedMonitor, SavedProject, SavedTarget, Scalar } from './sb3.ts';

export interface Sprite {
  name: string;
  costumes: Costume[];
  sounds?: Sound[];
  columns: Column[];
  x: number;
  y: number;
  hidden?: boolean;
  /** In percent. */
  size?: number;
  rotationStyle?: 'all around' | 'left-right' | "don't rotate";
}

/** A shared variable or list on the stage. Positions are from the top left corner. */
export interface Monitor {
  of: { declaration: Declaration };
  x: number;
  y: number;
  width?: number;
  height?: number;
  visible?: boolean;
  mode?: 'large';
}

export interface Project {
  /** If there are several, the first shows. */
  backdrop: Costume | Costume[];
  stage?: { columns?: Column[]; sounds?: Sound[] };
  /** From back to front. */
  sprites: Sprite[];
  /** The sprite that comes first in the editor, whatever its layer. */
  opensOn?: Sprite;
  monitors: Monitor[];
}

/** A zip holds local times, so a local date gives the same bytes in every time zone. */
export const FIXED_TIME = new Date(2020, 0, 1, 12);

/** The bytes of an .sb3 file. */
export function packProject({ backdrop, stage, sprites, opensOn, monitors }: Project): Uint8Array {
  const files: Files = {};
  const scenery = { name: 'Stage', costumes: [backdrop].flat(), sounds: stage?.sounds };
  const stageCode = layOut(stage?.columns ?? [], 'a');
  const codes = sprites.map(({ columns }, index) => layOut(columns, `b${index}-`));
  const shared = [
    ...monitors.map(({ of }) => of.declaration),
    ...stageCode.data,
    ...codes.flatMap(sharedData),
  ];
  const messages = [stageCode, ...codes].flatMap((code) => [...code.messages]);
  const stageSettings = { tempo: 60, videoTransparency: 50, videoState: 'on', textToSpeechLanguage: null };
  const project: SavedProject = {
    targets: [
      {
        ...packTarget(scenery, stageCode, 0, files),
        ...packData(shared, messages),
        ...stageSettings,
        isStage: true,
      },
      ...sprites
        .map((sprite, index) => packSprite(sprite, codes[index] as Code, index + 1, files))
        .sort((a, b) => Number(b.name === opensOn?.name) - Number(a.name === opensOn?.name)),
    ],
    monitors: monitors.map(packMonitor),
    extensions: [],
    meta: { semver: '3.0.0', vm: '5.0.0', agent: 'cloudpost' },
  };
  for (const code of codes) checkDeclarations([...shared, ...code.data]);
  // The editor keeps a monitor's place by its id, even when it goes on to open another project.
  const json = monitors.reduce(
    (text, { of: { declaration }, x, y }) =>
      text.replaceAll(`"${declaration.id}"`, `"${declaration.id}-${x}-${y}"`),
    JSON.stringify(project),
  );
  return zipSync({ 'project.json': strToU8(json), ...files }, { mtime: FIXED_TIME });
}

/** What the code needs the stage to hold. */
const sharedData = ({ data }: Code): Declaration[] => [...data].filter(({ scope }) => scope !== 'sprite');

export function packSprite(sprite: Sprite, code: Code, layerOrder: number, files: Files): SavedTarget {
  const { x, y, hidden = false, size = 100, rotationStyle = 'all around' } = sprite;
  const pose = { visible: !hidden, x, y, size, direction: 90, draggable: false, rotationStyle };
  return { ...packTarget(sprite, code, layerOrder, files), ...pose };
}

function packTarget(
  { name, costumes, sounds = [] }: Pick<Sprite, 'name' | 'costumes' | 'sounds'>,
  code: Code,
  layerOrder: number,
  files: Files,
): SavedTarget {
  checkCustomBlocks(name, code);
  return {
    isStage: false,
    name,
    ...packData([...code.data].filter(({ scope }) => scope === 'sprite')),
    blocks: code.blocks,
    comments: code.comments,
    currentCostume: 0,
    costumes: costumes.map((costume) => packCostume(costume, files)),
    sounds: sounds.map((sound) => packSound(sound, files)),
    volume: 100,
    layerOrder,
  };
}

export const isList = ({ initial }: Declaration): boolean => Array.isArray(initial);

function packData(data: Declaration[], messages: string[] = []): SavedData {
  const broadcasts = Object.fromEntries(messages.map((name) => [messageId(name), name]));
  const saved: SavedData = { variables: {}, lists: {}, broadcasts };
  // The editor sorts them all again for each block that it draws, which is quickest if they are in order.
  for (const { id, name, initial, scope } of data.toSorted((a, b) => a.name.localeCompare(b.name, 'en'))) {
    if (Array.isArray(initial)) saved.lists[id] = [name, initial];
    else
      saved.variables[id] = scope === 'cloud' ? [name, initial as Scalar, true] : [name, initial as Scalar];
  }
  return saved;
}

function packMonitor({ of, x, y, width = 0, height = 0, visible = true, mode }: Monitor): SavedMonitor {
  const { id, name, initial } = of.declaration;
  const common = { id, spriteName: null, value: initial, width, height, x, y, visible };
  const list = { mode: 'list', opcode: 'data_listcontents', params: { LIST: name } };
  const variable = { mode: mode ?? 'default', opcode: 'data_variable', params: { VARIABLE: name } };
  const slider = { sliderMin: 0, sliderMax: 100, isDiscrete: true };
  return { ...common, ...(isList(of.declaration) ? list : { ...variable, ...slider }) };
}

/** Two declarations that one sprite can see would silently become one. A cloud variable is known by its name. */
function checkDeclarations(data: Declaration[]): void {
  const byId = new Map(data.map((one) => [one.id, one]));
  const twice = data.find((one) => one.scope !== 'cloud' && byId.get(one.id) !== one);
  if (twice) throw new Error(`"${twice.name}" is declared twice.`);
}

/** Scratch silently skips a custom block that its sprite does not define, and ignores a second definition. */
function checkCustomBlocks(sprite: string, { blocks }: Code): void {
  const labels = (wanted: string) =>
    Object.values(blocks).flatMap(({ opcode, mutation }) => (opcode === wanted ? [mutation?.proccode] : []));
  const defined = labels('procedures_prototype');
  const missing = labels('procedures_call').find((label) => !defined.includes(label));
  if (missing) throw new Error(`The sprite "${sprite}" uses "${missing}" without defining it.`);
  const twice = defined.find((label, index) => defined.indexOf(label) !== index);
  if (twice) throw new Error(`The sprite "${sprite}" defines "${twice}" twice.`);
}
