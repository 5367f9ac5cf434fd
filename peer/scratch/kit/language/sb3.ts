/** The form in which Scratch saves a project, as far as we read or write it. */

/** The first item of a `Primitive`. */
export const PRIMITIVE = {
  number: 4,
  positive: 5,
  whole: 6,
  integer: 7,
  angle: 8,
  colour: 9,
  text: 10,
  message: 11,
  variable: 12,
  list: 13,
} as const;

/** The first item of an input. A shadow is the oval that can be typed in, or the menu. */
export const HOLDS = { shadow: 1, block: 2, blockOverShadow: 3 } as const;

/** A literal, or a message, variable or list by name and id. One that lies loose also has a position. */
export type Primitive = [kind: number, value: string, id?: string, x?: number, y?: number];
export type SavedInput = [holds: number, ...contents: (string | Primitive | null)[]];
export type Field = [value: string, id?: string | null];
export type Mutation = Record<string, unknown> & { proccode?: string };

export interface SavedBlock {
  opcode: string;
  next: string | null;
  parent: string | null;
  inputs: Record<string, SavedInput>;
  fields: Record<string, Field>;
  shadow: boolean;
  topLevel: boolean;
  x?: number;
  y?: number;
  mutation?: Mutation;
  comment?: string;
}

export interface SavedComment {
  blockId: string | null;
  x: number;
  y: number;
  width: number;
  height: number;
  minimized: boolean;
  text: string;
}

export interface SavedCode {
  blocks: Record<string, SavedBlock | Primitive>;
  comments: Record<string, SavedComment>;
}

export interface SavedAsset {
  name: string;
  assetId: string;
  dataFormat: string;
  md5ext: string;
}

export type Scalar = string | number;

export interface SavedData {
  variables: Record<string, [name: string, value: Scalar, isCloud?: boolean]>;
  lists: Record<string, [name: string, items: readonly Scalar[]]>;
  broadcasts: Record<string, string>;
}

export interface SavedTarget extends SavedCode, SavedData {
  isStage: boolean;
  name: string;
  currentCostume: number;
  costumes: SavedAsset[];
  sounds: SavedAsset[];
  volume: number;
  layerOrder: number;
  visible?: boolean;
  x?: number;
  y?: number;
  size?: number;
  direction?: number;
  draggable?: boolean;
  rotationStyle?: string;
}

export interface SavedMonitor {
  id: string;
  opcode: string;
  params: Record<string, string>;
  spriteName: string | null;
  visible: boolean;
}

export interface SavedProject {
  targets: SavedTarget[];
  monitors: SavedMonitor[];
  extensions: string[];
  meta: Record<string, unknown>;
}
