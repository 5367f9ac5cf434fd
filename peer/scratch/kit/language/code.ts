import type { Block, Declaration } from './blocks.ts';
import {
  HOLDS,
  PRIMITIVE,
  type Primitive,
  type SavedBlock,
  type SavedCode,
  type SavedComment,
  type SavedInput,
} from './sb3.ts';

/** Starts the id of each hat. Scratch keeps ids, so an upgrade can tell our scripts from an author's. */
export const HAT_MARK = 'hat-';

const SAVED_IN_PLACE: Record<string, number> = {
  data_variable: PRIMITIVE.variable,
  data_listcontents: PRIMITIVE.list,
};

/** One sprite's scripts in the form that Scratch saves, and what they mention. */
export class Code implements SavedCode {
  readonly blocks: Record<string, SavedBlock> = {};
  readonly comments: Record<string, SavedComment> = {};
  readonly data = new Set<Declaration>();
  readonly messages = new Set<string>();
  readonly #idPrefix: string;
  #idCount = 0;

  /** The prefix keeps these ids apart from all others in the project. */
  constructor(idPrefix: string) {
    this.#idPrefix = idPrefix;
  }

  newId(): string {
    return this.#idPrefix + (this.#idCount++).toString(36);
  }

  /** Returns the id of the first block. */
  addStack(stack: Block[], parent: string | null = null, shadow = false): string {
    const ids = stack.map(({ shape }) => (shape === 'hat' ? HAT_MARK : '') + this.newId());
    stack.forEach(({ opcode, inputs, fields, mutation, data }, index) => {
      const id = ids[index] as string;
      const above = ids[index - 1] ?? parent;
      const saved: SavedBlock = {
        opcode,
        next: ids[index + 1] ?? null,
        parent: above,
        inputs: {},
        fields,
        shadow,
        topLevel: above === null,
        ...(mutation && { mutation: { tagName: 'mutation', children: [], ...mutation } }),
      };
      this.blocks[id] = saved;
      if (data) this.data.add(data);
      if (fields.BROADCAST_OPTION) this.messages.add(fields.BROADCAST_OPTION[0]);
      for (const [name, input] of Object.entries(inputs)) saved.inputs[name] = this.#saveInput(input, id);
    });
    return ids[0] as string;
  }

  #saveInput({ blocks, shadow }: Block['inputs'][string], parent: string): SavedInput {
    if (!shadow) return [HOLDS.block, this.#saveContents(blocks, parent)];
    if (Array.isArray(shadow) && shadow[0] === PRIMITIVE.message) this.messages.add(shadow[1]);
    const under = Array.isArray(shadow) ? shadow : this.addStack([shadow], parent, true);
    if (blocks.length === 0) return [HOLDS.shadow, under];
    return [HOLDS.blockOverShadow, this.#saveContents(blocks, parent), under];
  }

  #saveContents(blocks: Block[], parent: string): string | Primitive {
    const { opcode, data } = blocks[0] as Block;
    const kind = SAVED_IN_PLACE[opcode];
    if (!kind || !data) return this.addStack(blocks, parent);
    this.data.add(data);
    return [kind, data.name, data.id];
  }
}
