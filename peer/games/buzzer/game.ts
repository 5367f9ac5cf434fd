import type { Peer } from '../../index.ts';
import type { SharedClock } from '../clock/types.ts';
import { GameError, refuse } from '../errors.ts';
import { View } from '../observable.ts';
import { joinTable } from '../table/table.ts';
import type { Table } from '../table/types.ts';
import { ANSWERS, CLUES } from './clues.ts';
import { type Action, type BuzzerState, buzzerRules, OPEN_MS } from './table-rules.ts';
import type { BuzzerGame, BuzzerOptions, BuzzerPhase, BuzzerPlayer, BuzzerSnapshot } from './types.ts';

function boardOf({ played }: BuzzerState): BuzzerSnapshot['board'] {
  return [...new Set(CLUES.map(({ category }) => category))].map((category) => ({
    category,
    clues: CLUES.filter((clue) => clue.category === category).map((clue) => ({
      ...clue,
      played: played.includes(clue.id),
    })),
  }));
}

function deadlineOf(phase: BuzzerPhase, { turn, atMs }: BuzzerState): number | undefined {
  if (phase === 'picking') return turn.deadlineMs;
  if (phase === 'open') return atMs + OPEN_MS;
  return ['reading', 'answering', 'revealed'].includes(phase) ? atMs : undefined;
}

/** A buzzer table, in the terms that a screen needs. */
class Game implements BuzzerGame {
  readonly clock: SharedClock;
  readonly ready: Promise<void>;
  readonly #table: Table<BuzzerState, Action>;
  readonly #view = new View(() => this.#snapshot());
  readonly getSnapshot = this.#view.getSnapshot;
  readonly subscribe = this.#view.subscribe;
  /** Our press that is on its way to the keeper. */
  #press: { opening: number; early: boolean } | undefined;
  #cancelOpening = () => {};

  constructor(table: Table<BuzzerState, Action>) {
    this.#table = table;
    this.clock = table.clock;
    this.ready = table.ready;
    table.subscribe(() => {
      const { phase, state } = table.getSnapshot();
      this.#cancelOpening();
      // No message opens the buzzer: each peer does so itself, at the shared instant.
      if (phase === 'open' && state.phase === 'buzzing' && this.clock.now() < state.atMs) {
        this.#cancelOpening = this.clock.at(state.atMs, this.#view.changed);
      }
      this.#view.changed();
    });
  }

  pick(clueId: number): Promise<void> {
    return this.#table.move(['pick', clueId]);
  }

  async press(): Promise<void> {
    const { state } = this.#table.getSnapshot();
    const { pressed, me } = this.getSnapshot();
    if (pressed) refuse(me?.lockedOut ? 'You are locked out.' : 'You have pressed already.');
    const press = { opening: state.opening, early: Math.round(this.clock.now()) < state.atMs };
    const taken = this.#table.move(['press', state.opening]);
    if (me && !me.lockedOut && state.phase === 'buzzing') this.#press = press;
    this.#view.changed();
    try {
      await taken;
    } finally {
      if (this.#press === press) this.#press = undefined;
      this.#view.changed();
    }
  }

  answer(choice: number): Promise<void> {
    return this.#table.move(['answer', choice]);
  }

  playAgain(): Promise<void> {
    return this.#table.move(['again', 0]);
  }

  remainingMs(): number {
    return Math.max((this.getSnapshot().deadlineMs ?? 0) - this.clock.now(), 0);
  }

  leave(): Promise<void> {
    return this.#table.leave();
  }

  #snapshot(): BuzzerSnapshot {
    const { phase: tablePhase, state, seats, mySeat, spectators } = this.#table.getSnapshot();
    const buzzing = this.clock.now() < state.atMs ? 'reading' : 'open';
    const phase = tablePhase !== 'open' ? tablePhase : state.phase === 'buzzing' ? buzzing : state.phase;
    const press =
      state.phase === 'buzzing' && this.#press?.opening === state.opening ? this.#press : undefined;
    const players = seats
      .flatMap((player) => player ?? [])
      .map(
        ({ user, seat, colour, heldUntilMs }): BuzzerPlayer => ({
          user,
          seat,
          colour,
          score: state.scores[seat] ?? 0,
          away: heldUntilMs !== undefined,
          lockedOut: state.locks[seat] ?? (seat === mySeat && press?.early ? 'early' : undefined),
          reactionMs: state.reactionsMs[seat] ?? undefined,
        }),
      );
    const playerAt = (at: number | null | undefined) => players.find(({ seat }) => seat === at);
    const me = playerAt(mySeat);
    const inPlay = ['reading', 'open', 'answering', 'revealed'].includes(phase);
    const clue = inPlay ? CLUES[state.played.at(-1) ?? -1] : undefined;
    const bestScore = Math.max(...players.map(({ score }) => score));
    return {
      phase,
      players,
      me,
      spectators,
      board: boardOf(state),
      active: playerAt(phase === 'picking' ? state.turn.seat : phase === 'answering' ? state.answerer : null),
      clue,
      wrongChoices: state.wrongChoices,
      pressed: press !== undefined || me?.reactionMs !== undefined || me?.lockedOut === 'early',
      outcome:
        clue && phase === 'revealed'
          ? { answer: ANSWERS[clue.id] ?? 0, by: playerAt(state.answerer) }
          : undefined,
      deadlineMs: deadlineOf(phase, state),
      winners: phase === 'over' ? players.filter(({ score }) => score === bestScore) : [],
    };
  }
}

/** Joins the room's buzzer game, or opens it if nobody has. */
export function joinBuzzer(peer: Peer, { table = 'main', spectate }: BuzzerOptions = {}): BuzzerGame {
  const name = String(table).trim().toLowerCase();
  if (!/^[\w-]{1,15}$/.test(name)) {
    throw new GameError('bad-option', "A buzzer table's name is 1 to 15 letters, digits, _ or -.");
  }
  return new Game(joinTable(peer, `buzzer-${name}`, buzzerRules, { spectate }));
}
