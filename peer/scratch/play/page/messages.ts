// What passes between `cloudpost play` and its page.

export interface Seat {
  name: string;
  /** Picks the player's colour. */
  number: number;
}

/** One line of "Who wrote what". */
export interface Entry {
  user: string;
  text: string;
  /** A recent line of the same user and topic is replaced, so that a stream of writes does not flood the log. */
  topic?: string;
  isProblem?: boolean;
}

export interface Variable {
  name: string;
  value: string;
  user: string;
}

export type Faults = { loss: number; delayMs: number };

export type Report =
  | { type: 'seat'; seat: Seat }
  | { type: 'full' }
  | { type: 'faults'; faults: Faults }
  | { type: 'traffic'; variables: Variable[]; entries: Entry[] }
  | { type: 'saved' }
  | { type: 'unreadable'; problem: string };

export type Order =
  { type: 'add' } | { type: 'remove'; name: string } | { type: 'faults'; faults: Faults } | { type: 'empty' };
