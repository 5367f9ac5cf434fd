import {
  PRIMITIVE,
  type Primitive,
  type SavedBlock,
  type SavedCode,
  type SavedTarget,
} from '../kit/language/sb3.ts';

type Piece = SavedBlock | Primitive;

/** A variable, a list or a broadcast. */
export interface Name {
  kind: 'variable' | 'list' | 'message';
  name: string;
  id: string;
}

export interface Mention extends Name {
  pointTo(other: Name): void;
}

/** A script in a saved project, whichever editor saved it. */
export interface SavedScript {
  /** In reading order, from the hat. */
  ids: string[];
  blocks: SavedBlock[];
  /** The label of the custom block that it defines. */
  label?: string;
  calls: string[];
  mentions: Mention[];
}

/** By the name of a field, or the first item of a primitive. */
const KINDS = new Map<unknown, Name['kind']>([
  ['VARIABLE', 'variable'],
  ['LIST', 'list'],
  ['BROADCAST_OPTION', 'message'],
  [PRIMITIVE.variable, 'variable'],
  [PRIMITIVE.list, 'list'],
  [PRIMITIVE.message, 'message'],
]);

const isBlock = (piece: Piece | undefined): piece is SavedBlock =>
  typeof piece === 'object' && !Array.isArray(piece);
const contentsOf = (block: SavedBlock) => Object.values(block.inputs ?? {}).flatMap(([, ...rest]) => rest);

export const blocksIn = ({ blocks }: SavedCode): SavedBlock[] => Object.values(blocks).filter(isBlock);
export const mentionsIn = ({ blocks }: SavedCode): Mention[] => mentionsOf(Object.values(blocks));

function mentionsOf(pieces: Piece[]): Mention[] {
  const mentions: Mention[] = [];
  const note = (kind: Name['kind'] | undefined, place: unknown[] | undefined, at: number): void => {
    if (!kind || !place) return;
    const pointTo = ({ name, id }: Name): void => void place.splice(at, 2, name, id);
    mentions.push({ kind, name: String(place[at]), id: String(place[at + 1]), pointTo });
  };
  for (const piece of pieces) {
    if (!isBlock(piece)) {
      note(KINDS.get(piece[0]), piece, 1);
      continue;
    }
    for (const name in piece.fields) note(KINDS.get(name), piece.fields[name], 0);
    for (const name in piece.inputs) {
      for (const one of piece.inputs[name] ?? []) if (Array.isArray(one)) note(KINDS.get(one[0]), one, 1);
    }
  }
  return mentions;
}

/** Reading only the scripts with some hats saves time in a large project. */
export function scriptsIn(code: SavedCode, isWanted = (_hat: SavedBlock): boolean => true): SavedScript[] {
  const seen = new Set<string>();
  const isWantedHat = (piece?: Piece): boolean =>
    isBlock(piece) && piece.topLevel && !piece.shadow && isWanted(piece);
  return Object.keys(code.blocks)
    .filter((id) => isWantedHat(code.blocks[id]))
    .map((id) => readScript(code, id, seen));
}

/** The label of the custom block that this hat defines. */
export function labelOf({ blocks }: SavedCode, hat: SavedBlock | undefined): string | undefined {
  const prototype = blocks[hat?.inputs?.custom_block?.[1] as string];
  return isBlock(prototype) ? String(prototype.mutation?.proccode) : undefined;
}

/** It does not recurse, since a script may be thousands of blocks long. */
export function readScript(code: SavedCode, firstId: string, seen = new Set<string>()): SavedScript {
  const [ids, blocks] = [[] as string[], [] as SavedBlock[]];
  const waiting: unknown[] = [firstId];
  while (waiting.length > 0) {
    const id = waiting.pop();
    if (typeof id !== 'string' || seen.has(id) || !Object.hasOwn(code.blocks, id)) continue;
    const block = code.blocks[id];
    if (!isBlock(block)) continue;
    seen.add(id);
    ids.push(id);
    blocks.push(block);
    waiting.push(block.next, ...contentsOf(block).toReversed());
  }
  const calls = blocks
    .filter(({ opcode }) => opcode === 'procedures_call')
    .map(({ mutation }) => String(mutation?.proccode));
  return { ids, blocks, label: labelOf(code, blocks[0]), calls, mentions: mentionsOf(blocks) };
}

/** Equal for a definition and a copy of it, whatever their ids, and however often either has been saved. */
export function fingerprint({ ids, blocks }: SavedScript): string {
  const unseen = new Map(ids.map((id, index) => [id, blocks[index]]));
  const describe = (content: unknown): unknown => {
    if (Array.isArray(content)) return String(content[1]);
    const block = unseen.get(content as string);
    unseen.delete(content as string);
    if (!isBlock(block)) return null;
    const fields = Object.values(block.fields ?? {}).map(([value]) => String(value));
    // Release 0.1.0 wrote these as blocks, and Scratch saves them in place.
    if (block.opcode === 'data_variable' || block.opcode === 'data_listcontents') return fields[0];
    const inputs = Object.entries(block.inputs ?? {}).map(([name, [, shown]]) => [name, describe(shown)]);
    return [
      block.opcode,
      fields,
      inputs.toSorted(([a], [b]) => String(a).localeCompare(String(b))),
      describe(block.next),
    ];
  };
  return JSON.stringify(describe(blocks[0]?.next));
}

/** Their comments go with them. */
export function removeBlocks(target: SavedTarget, ids: string[]): void {
  const removed = new Set<string | null>(ids);
  for (const id of ids) delete target.blocks[id];
  for (const [id, { blockId }] of Object.entries(target.comments)) {
    if (removed.has(blockId)) delete target.comments[id];
  }
}

/** Blocks do not record their size. Few scripts are wider than this. */
const SCRIPT_WIDTH = 1200;

/** Puts the code to the right of what the target has. */
export function placeCode(target: SavedCode, code: SavedCode): void {
  const loose = (all: SavedCode) => [
    ...blocksIn(all).filter(({ topLevel }) => topLevel),
    ...Object.values(all.comments),
  ];
  const edge = loose(target).reduce(
    (most, { x }) => Math.max(most, Math.ceil(Number(x) || 0) + SCRIPT_WIDTH),
    0,
  );
  for (const one of loose(code)) one.x = (one.x ?? 0) + edge;
  Object.assign(target.blocks, code.blocks);
  Object.assign(target.comments, code.comments);
}
