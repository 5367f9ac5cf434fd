/** Longer than the 3 s after which a room of two or more has a heartbeat. */
const FIRST_WORD_MS = 4000;
/** Longer than the 10 s between the hellos of a peer that is alone. */
const QUIET_MS = 12_000;

export const DIAGNOSES = {
  empty:
    'The room is empty: it has no stored values, and nobody is writing. Check the room and the server. If someone should be here, the server may be ignoring their writes, as Scratch does for New Scratchers.',
  'stored-only':
    'The room holds only stored values, and nobody is writing now. A peer that is alone writes only every 10 s.',
  'gone-quiet': 'The room has gone quiet: its peers have left, or lost their connections.',
  'foreign-only': 'The room is in use, but by something that does not speak this protocol.',
  'junk-only':
    'Something writes to our variables, but nothing that it writes is a frame. The server may be cutting values short.',
  'needs-secret': 'The room is private. Give its secret to read it.',
  'other-secret': 'The room holds traffic that we cannot read: its peers use another secret.',
  'open-room': "The room's peers use no secret. Leave it out to read them.",
};

type Cause = keyof typeof DIAGNOSES;

/** The most telling first. */
const CLUES = ['needs-secret', 'other-secret', 'open-room', 'junk-only', 'foreign-only'] as const;

export type Clue = (typeof CLUES)[number];

/** Says why no frames are coming, once for each cause. */
export class Silence {
  deadlineMs = Infinity;
  readonly #clues = new Set<Clue>();
  #fallback: Cause = 'empty';
  #told: Cause | undefined;
  #isSilent = false;

  handleConnect(nowMs: number): void {
    this.deadlineMs = nowMs + (this.#fallback === 'gone-quiet' ? QUIET_MS : FIRST_WORD_MS);
    this.#isSilent = false;
  }

  handleDisconnect(): void {
    this.deadlineMs = Infinity;
  }

  handleStoredValue(): void {
    if (this.#fallback === 'empty') this.#fallback = 'stored-only';
  }

  handleFrame(nowMs: number): void {
    this.#clues.clear();
    this.#fallback = 'gone-quiet';
    this.#told = undefined;
    this.handleConnect(nowMs);
  }

  handleClue(clue: Clue, nowMs: number): void {
    this.#clues.add(clue);
    if (this.#isSilent) this.deadlineMs = nowMs;
  }

  pollCause(nowMs: number): Cause | undefined {
    if (nowMs < this.deadlineMs) return undefined;
    this.deadlineMs = Infinity;
    this.#isSilent = true;
    const cause = CLUES.find((clue) => this.#clues.has(clue)) ?? this.#fallback;
    if (cause === this.#told) return undefined;
    this.#told = cause;
    return cause;
  }
}
