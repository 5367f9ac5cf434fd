import * as v from 'valibot';
import { refuse } from '../errors.ts';
import { count, time } from '../table/messages.ts';
import type { Context, MoveContext, Rules, Seats } from '../table/types.ts';
import { turnTimers } from '../turn-timers.ts';
import { ANSWERS, CLUES } from './clues.ts';

export const SEATS = 6;
const READ_MS = 2000;
export const OPEN_MS = 8000;
const ANSWER_MS = 8000;
const REVEAL_MS = 2000;
const PICK_MS = 30_000;
const timers = turnTimers({ seats: SEATS, turnMs: PICK_MS });

const seat = v.pipe(count, v.ltValue(SEATS));
const clue = v.pipe(count, v.ltValue(CLUES.length));
const bySeat = <Item extends v.GenericSchema>(item: Item) => v.pipe(v.array(item), v.length(SEATS));
const schema = v.object({
  phase: v.picklist(['waiting', 'picking', 'buzzing', 'answering', 'revealed', 'over']),
  scores: bySeat(v.pipe(v.number(), v.safeInteger())),
  /** The last is the clue in play. */
  played: v.pipe(v.array(clue), v.maxLength(CLUES.length)),
  /** Whose turn it is to pick. */
  turn: v.pipe(v.unknown(), v.transform(timers.parse)),
  /** While buzzing, when the buzzer opens. While answering or revealed, when that ends. */
  atMs: time,
  /** Counts the buzzer's openings, so that a slow press cannot land in the next one. */
  opening: count,
  reactionsMs: bySeat(v.nullable(time)),
  locks: bySeat(v.nullable(v.picklist(['early', 'wrong']))),
  wrongChoices: v.pipe(v.array(count), v.maxLength(SEATS)),
  /** Who is answering, or who answered right. */
  answerer: v.nullable(seat),
});
export type BuzzerState = v.InferOutput<typeof schema>;

/** The number is a clue, an opening, a choice, and unused. */
const action = v.strictTuple([v.picklist(['pick', 'press', 'answer', 'again']), count]);
export type Action = v.InferOutput<typeof action>;

const nobody = Array<null>(SEATS).fill(null);

function initial(): BuzzerState {
  return {
    phase: 'waiting',
    scores: nobody.map(() => 0),
    played: [],
    turn: timers.start({ seat: 0, nowMs: 0 }),
    atMs: 0,
    opening: 0,
    reactionsMs: nobody,
    locks: nobody,
    wrongChoices: [],
    answerer: null,
  };
}

/** The first seat from `from` on, going round, whose player is there. */
function seatFrom(seats: Seats, from: number): number {
  const players = [...seats.slice(from), ...seats.slice(0, from)].flatMap((player) => player ?? []);
  return (players.find(({ heldUntilMs }) => heldUntilMs === undefined) ?? players[0])?.seat ?? 0;
}

function startPicking(state: BuzzerState, from: number, { seats, nowMs }: Context): BuzzerState {
  const cleared = { ...state, reactionsMs: nobody, locks: nobody, wrongChoices: [], answerer: null };
  if (state.played.length === CLUES.length) return { ...cleared, phase: 'over' };
  return {
    ...cleared,
    phase: 'picking',
    turn: timers.start({ seat: seatFrom(seats, from), nowMs }, state.turn),
  };
}

/** The opening is far enough ahead for news of it to reach everybody first. */
function openBuzzer(state: BuzzerState, atMs: number): BuzzerState {
  const locks = state.locks.map((lock) => (lock === 'wrong' ? lock : null));
  return {
    ...state,
    phase: 'buzzing',
    atMs,
    opening: state.opening + 1,
    reactionsMs: nobody,
    locks,
    answerer: null,
  };
}

function reveal(state: BuzzerState, answerer: number | null, { nowMs, lagMs }: Context): BuzzerState {
  return { ...state, phase: 'revealed', answerer, atMs: nowMs + REVEAL_MS + lagMs / 2 };
}

function earliestReactionMs({ reactionsMs }: BuzzerState): number {
  return Math.min(...reactionsMs.map((reactionMs) => reactionMs ?? Infinity));
}

function closeBuzzer(state: BuzzerState, context: Context): BuzzerState {
  const answerer = state.reactionsMs.indexOf(earliestReactionMs(state));
  if (answerer < 0) return reveal(state, null, context);
  return { ...state, phase: 'answering', answerer, atMs: context.nowMs + ANSWER_MS + context.lagMs };
}

function press(state: BuzzerState, context: MoveContext): BuzzerState {
  const { seat, seats, atMs } = context;
  if (state.locks[seat]) refuse('You are locked out.');
  if (state.reactionsMs[seat] !== null) refuse('You have pressed already.');
  if (atMs > state.atMs + OPEN_MS) refuse('The buzzer has closed.');
  const next: BuzzerState =
    atMs < state.atMs
      ? { ...state, locks: state.locks.with(seat, 'early') }
      : { ...state, reactionsMs: state.reactionsMs.with(seat, atMs - state.atMs) };
  const awaited = seats.some((player, at) => player && !next.locks[at] && next.reactionsMs[at] === null);
  return awaited ? next : closeBuzzer(next, context);
}

function scored(state: BuzzerState, seat: number, sign: 1 | -1): BuzzerState {
  const points = CLUES[state.played.at(-1) ?? 0]?.points ?? 0;
  return { ...state, scores: state.scores.with(seat, (state.scores[seat] ?? 0) + sign * points) };
}

/** The others get another go, unless nobody is left or only the right choice is. */
function answeredWrong(state: BuzzerState, seat: number, context: Context): BuzzerState {
  const next = { ...scored(state, seat, -1), locks: state.locks.with(seat, 'wrong') };
  const choices = CLUES[state.played.at(-1) ?? 0]?.choices.length ?? 0;
  const anybodyLeft = context.seats.some((player, at) => player && next.locks[at] !== 'wrong');
  if (!anybodyLeft || next.wrongChoices.length >= choices - 1) return reveal(next, null, context);
  return openBuzzer(next, context.nowMs + context.lagMs);
}

function answer(state: BuzzerState, choice: number, context: MoveContext): BuzzerState {
  const { seat, atMs } = context;
  const id = state.played.at(-1) ?? 0;
  if (state.phase !== 'answering' || state.answerer !== seat) refuse('It is not your turn to answer.');
  if (CLUES[id]?.choices[choice] === undefined) refuse('There is no such choice.');
  if (state.wrongChoices.includes(choice)) refuse('That choice has been tried, and is wrong.');
  if (atMs > state.atMs) refuse('Your time to answer is up.');
  if (choice === ANSWERS[id]) return reveal(scored(state, seat, 1), seat, context);
  return answeredWrong({ ...state, wrongChoices: [...state.wrongChoices, choice] }, seat, context);
}

function pick(state: BuzzerState, id: number, { seat, atMs, nowMs, lagMs }: MoveContext): BuzzerState {
  if (state.phase !== 'picking' || state.turn.seat !== seat) refuse('It is not your turn to pick.');
  if (!CLUES[id] || state.played.includes(id)) refuse('That clue is not on the board.');
  const turn = timers.moved(state.turn, atMs, { seat, nowMs });
  return openBuzzer({ ...state, played: [...state.played, id], turn }, nowMs + lagMs + READ_MS);
}

export const buzzerRules: Rules<BuzzerState, Action> = {
  seats: SEATS,
  initial,
  parseMove: (data) => v.parse(action, data),
  parseState: (data) => v.parse(schema, data, { abortEarly: true }),
  canWait: (state, [kind]) => kind === 'press' && state.phase === 'buzzing',

  play(state, [kind, number], context) {
    if (kind === 'pick') return pick(state, number, context);
    if (kind === 'answer') return answer(state, number, context);
    if (kind === 'press') {
      const isOpen = state.phase === 'buzzing' && number === state.opening;
      return isOpen ? press(state, context) : refuse('The buzzer is closed.');
    }
    if (state.phase !== 'over') refuse('This game is not over yet.');
    return startPicking({ ...initial(), opening: state.opening }, context.seat, context);
  },

  dueAtMs(state, { lagMs }) {
    if (state.phase === 'picking') return timers.dueAtMs(state.turn, lagMs);
    // A press that could still win was made before the earliest so far, and has had `lagMs` to arrive.
    if (state.phase === 'buzzing') return state.atMs + Math.min(earliestReactionMs(state), OPEN_MS) + lagMs;
    if (state.phase === 'answering') return state.atMs + lagMs;
    return state.phase === 'revealed' ? state.atMs : undefined;
  },

  onDue(state, context) {
    if (state.phase === 'buzzing') return closeBuzzer(state, context);
    if (state.phase === 'answering') return answeredWrong(state, state.answerer ?? 0, context);
    if (state.phase === 'revealed') return startPicking(state, state.answerer ?? state.turn.seat, context);
    const next = { seat: seatFrom(context.seats, state.turn.seat + 1), nowMs: context.nowMs };
    return { ...state, turn: timers.missed(state.turn, next) };
  },

  onSeatChange(state, change, context) {
    const { seat } = context;
    if (change === 'back') return state;
    if (change === 'sat' && state.phase === 'waiting') return startPicking(state, seat, context);
    let next = state;
    if (state.phase === 'picking' && state.turn.seat === seat) next = startPicking(state, seat, context);
    if (change === 'away') return next;
    if (state.phase === 'answering' && state.answerer === seat) next = answeredWrong(state, seat, context);
    // Whoever has this seat next starts afresh.
    const { allowancesMs, missedInARow } = next.turn;
    return {
      ...next,
      scores: next.scores.with(seat, 0),
      reactionsMs: next.reactionsMs.with(seat, null),
      locks: next.locks.with(seat, null),
      turn: {
        ...next.turn,
        allowancesMs: allowancesMs.with(seat, PICK_MS),
        missedInARow: missedInARow.with(seat, 0),
      },
    };
  },
};
