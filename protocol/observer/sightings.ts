/** Until a peer is heard to say hello, it has no id, and its name is its alias: `#1234`. */
export interface Party {
  alias: number;
  name: string;
  id?: string;
}

export type Pair = { from: Party; to: Party };

/** Its other fields depend on its type. */
export interface Finding {
  type: string;
  [detail: string]: unknown;
}

/** One thing seen in a room. It survives `JSON.stringify` unchanged. */
export interface Sighting extends Finding {
  /** Since watching began. */
  atMs: number;
  variable?: string;
  /** It came with the server's stored values, so it may be of any age. */
  stored?: true;
  /** One line, with nothing in it that could command a terminal. */
  text: string;
}

export type Report = (finding: Finding, text: string) => void;

const UNDECODED = {
  'mid-stream': 'it began, or was compressed against messages sent, before we were listening',
  missed: 'the recipient got a part that never reached us',
  malformed: 'it makes no sense',
  unknown: 'it is of a kind that this version does not know',
};

export type Undecoded = keyof typeof UNDECODED;

export function reportUndecoded(report: Report, pair: { from: Party; to?: Party }, why: Undecoded): void {
  const text = `cannot decode what ${pair.from.name} sends ${pair.to?.name ?? 'everyone'}: ${UNDECODED[why]}`;
  report({ type: 'undecoded', ...pair, why }, text);
}
