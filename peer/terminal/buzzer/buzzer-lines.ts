import type { BuzzerGame, BuzzerPlayer, BuzzerSnapshot } from '../../games/index.ts';
import { duration } from '../plain-text.ts';
import type { Size } from '../ui/screen.ts';
import {
  alarm,
  bad,
  busy,
  centred,
  chosen,
  faint,
  go,
  good,
  own,
  padded,
  plain,
  type Span,
  type Spans,
  spread,
  strong,
  urgent,
  wrapped,
} from '../ui/spans.ts';

export function clueBoardLines(
  { board }: BuzzerSnapshot,
  cursorId: number | undefined,
  { width, height }: Size,
): Spans[] {
  const columnWidth = Math.floor(width / Math.max(1, board.length));
  const row = (cell: (column: BuzzerSnapshot['board'][number]) => Span) =>
    board.flatMap((column) => centred([cell(column)], columnWidth));
  const clueRows = (board[0]?.clues ?? []).map((_, level) =>
    row(({ clues }) => {
      const clue = clues[level];
      if (!clue || clue.played) return faint('·');
      return clue.id === cursorId ? chosen(`▸ ${clue.points} ◂`) : busy(`${clue.points}`);
    }),
  );
  const rows = [row(({ category }) => strong(category)), ...clueRows];
  return height >= 2 * rows.length ? rows.flatMap((line) => [[], line]) : rows;
}

export function clueLines(
  { clue, phase, wrongChoices, outcome }: BuzzerSnapshot,
  { width, height }: Size,
): Spans[] {
  const question = wrapped(clue?.question ?? '', width - 1).map((line) => [strong(line)]);
  const choices = (clue?.choices ?? []).map((choice, index) => {
    if (index === outcome?.answer) return [good(` ✓  ${choice}`)];
    if (wrongChoices.includes(index)) return [bad(` ✗  ${choice}`)];
    return phase === 'revealed' ? [faint(` ${index + 1}  ${choice}`)] : [own(` ${index + 1}  `), choice];
  });
  const gap = height >= question.length + choices.length + 2 ? [[]] : [];
  return [...gap, ...question, ...gap, ...choices];
}

export function rankingLines({ players }: BuzzerSnapshot, { width }: Size): Spans[] {
  const bestScore = Math.max(1, ...players.map(({ score }) => score));
  const nameWidth = Math.min(width >> 1, Math.max(0, ...players.map(({ user }) => user.name.length)));
  const bars = players
    .toSorted((a, b) => b.score - a.score)
    .map(({ user, score }) => {
      const length = Math.round((Math.max(0, score) / bestScore) * (width - nameWidth - 8));
      return [
        ...padded([user.name], nameWidth),
        ' ',
        (score === bestScore ? busy : own)('▇'.repeat(length)),
        ` ${score}`,
      ];
    });
  return [[], ...bars];
}

export function playerLines({ players, me, active }: BuzzerSnapshot, width: number): Spans[] {
  return players.map((player) => {
    const name = (player.seat === me?.seat ? own : strong)(player.user.name);
    const state = width >= 24 ? padded([' ', stateOf(player)], 8) : [];
    const score = (player.score < 0 ? bad : strong)(String(player.score).padStart(5));
    return spread([player.seat === active?.seat ? busy('▸ ') : '  ', name], [score, ...state], width);
  });
}

function stateOf({ away, lockedOut, reactionMs }: BuzzerPlayer): Span {
  if (away) return busy('away');
  if (lockedOut) return bad(lockedOut);
  return reactionMs === undefined
    ? ''
    : good(reactionMs < 1000 ? duration(reactionMs) : `${(reactionMs / 1000).toFixed(2)} s`);
}

/** One wide line that says what is going on, and lights up when the buzzer opens. */
export function promptLine(game: BuzzerGame, width: number): Spans {
  const [text, style] = promptOf(game.getSnapshot());
  const { deadlineMs, phase } = game.getSnapshot();
  // A countdown to the opening would turn a test of knowledge into one of rhythm.
  const isTimed = deadlineMs !== undefined && phase !== 'reading' && phase !== 'revealed';
  const seconds = isTimed ? `${Math.ceil(game.remainingMs() / 1000)} s ` : '';
  return [' ', style(plain(spread([` ${text}`], [seconds], width - 2)))];
}

function promptOf(snapshot: BuzzerSnapshot): [string, (text: string) => Span] {
  const { phase, me, active, pressed, outcome, clue, winners } = snapshot;
  const isMe = (player: BuzzerPlayer | undefined) => me !== undefined && player?.seat === me.seat;
  const who = (player: BuzzerPlayer) => (isMe(player) ? 'You' : player.user.name);
  switch (phase) {
    case 'joining':
      return ['Finding the table…', busy];
    case 'waiting':
    case 'closed':
      return ['Nobody is playing. A game starts when someone sits down.', strong];
    case 'picking':
      return isMe(active) ? ['Your pick.', chosen] : [`${active?.user.name} is picking a clue.`, strong];
    case 'reading':
    case 'open':
      if (me?.lockedOut === 'early') return ['Too early! You are locked out.', alarm];
      if (me?.lockedOut === 'wrong') return ['Wrong, so you sit out the rest of this clue.', bad];
      if (phase === 'reading')
        return [me ? 'Get ready, but wait for green…' : 'The buzzer is about to open…', busy];
      if (pressed) return ['Pressed. The earliest press by the shared clock wins…', strong];
      return [me ? 'BUZZ NOW! Press Space.' : 'The buzzer is open!', go];
    case 'answering':
      if (isMe(active)) return [`You were first! Answer with 1 to ${clue?.choices.length}.`, chosen];
      return [`${active?.user.name} was first, and is answering.`, strong];
    case 'revealed':
      return outcome?.by
        ? [`${who(outcome.by)} got it, for ${clue?.points} points.`, good]
        : ['Nobody got it.', strong];
    case 'over':
      return [`Game over. ${winners.map(who).join(' and ') || 'Nobody'} won!`, urgent];
  }
}
