import type { Announced } from '../../../../protocol/wire/capabilities.ts';
import type { Column, List, Reporter, Script, Value } from '../language/index.ts';

export const column = (heading: string, ...scripts: Script[]): Column => ({ heading, scripts });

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
  /** After `leave`, when the project's own scripts have been stopped too. */
  stop(): void;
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
  /** Beside the sprite's own acknowledgements and segments: once for what is due, and once for spare room. */
  fillAcks(pass: Value): void;
  fillSegments(pass: Value): void;
  /** The peer in the current row says that it has this many more of our segments. */
  takeAck(count: Value): void;
  /** For each job in turn. Stopping the script holds up the later ones too. */
  addressFirst(): void;
  /** The job is for the user in row `found`. Stopping the script leaves it unaddressed. */
  vetRecipient(): void;
  addressed(): void;
  /** A send has ended. */
  report(number: Value, status: Value): void;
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
  /** Lists with an item for each job in the outbox, which starts as 0. */
  jobLists?: List[];
  /** Whether the job must not be written to the peer in the current row yet. */
  holdsJobBack?: Reporter;
  /** Another kind of parcel that it reads. "_at" is at the body, which stops before `end`. */
  parcel?: { kind: string; longestDigits: number; take(end: Reporter): void };
  /** Whether it needs ticks even outside the room. */
  isBusy?: Reporter;
  orders?: Order[];
  /** How many things it has yet to get out, which "leave" waits for. */
  unsent?: Reporter;
  /** Whether the frame being read is worth checking, though it does not mention us. */
  wantsFrame?: Reporter;
  /** By kind, what to do with a listed user's record. "_at" is at its body, which stops before `end`. */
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

export function eachPart<Name extends keyof Hooks>(hook: Name, ...inputs: Parameters<Hooks[Name]>): void {
  for (const { on } of assembly().parts)
    (on?.[hook] as ((...inputs: Value[]) => void) | undefined)?.(...inputs);
}
