import type { Announced } from '../../../../protocol/wire/capabilities.ts';
import type { Column, List, Reporter, Script, Value } from '../language/index.ts';

/** A list with an item for each row of the table of peers. */
export interface PeerField {
  all: List;
  initial: Value;
}

/** What one of the game's blocks leaves in the list of orders: its name, and then its inputs. */
export interface Order {
  name: string;
  inputs: 0 | 1 | 2 | 3 | 4;
  obey(a: Reporter, b: Reporter, c: Reporter, d: Reporter): void;
}

/** Each places a part's blocks at one point in the sprite's own scripts. */
interface Hooks {
  /** In every frame, once the lanes have been read. */
  tick(): void;
  /** On joining, and on leaving or being stopped. */
  enter(): void;
  leave(): void;
  /** For the peer in the current row. */
  startPairing(): void;
  /** It has dropped off "users", but keeps its row and its pairing. */
  away(): void;
  /** Either of us had the other down as away, so it may have missed what we wrote. */
  resume(): void;
  /** It is gone, whether it was listed or away. */
  removeUser(): void;
  /** "users" has been emptied, and then has had the user in row `i` added. */
  clearUsers(): void;
  showUser(): void;
  /** Adds records to the frame being made: before the messages, and then in the room that they leave. */
  fillFirst(): void;
  fill(): void;
}

/** A feature of the sprite that a project may do without. */
export interface Part {
  name: string;
  /** For the game to use. They work in any sprite. */
  blocks: Script[];
  columns: Column[];
  needs?: Part[];
  announces?: Partial<Record<keyof Announced, Value>>;
  peerFields?: PeerField[];
  orders?: Order[];
  /** Whether the frame being read is worth checking, though it does not mention us. */
  wantsFrame?: Reporter;
  /** By kind, what to do with a listed user's record. "at" is at its body, which stops before `end`. */
  records?: Record<number, (end: Reporter) => void>;
  on?: Partial<Hooks>;
}

export interface Assembly {
  parts: Part[];
  /** How many cloud variables the sprite may use. */
  lanes: number;
  /** The project's own cloud variables, which "set my cloud variable" knows by their place here. */
  ownVariables: readonly string[];
}

let current: Assembly | undefined;

/** What the sprite whose blocks are being made is made of. */
export function assembly(): Assembly {
  if (!current) throw new Error('Only the scripts of the cloudpost sprite know its parts.');
  return current;
}

export function assembled(chosen: Assembly, { comment, build }: Script): Script {
  return {
    comment,
    build: () => {
      current = chosen;
      try {
        return build();
      } finally {
        current = undefined;
      }
    },
  };
}

export function eachPart(hook: keyof Hooks): void {
  for (const { on } of assembly().parts) on?.[hook]?.();
}
