import { type MatchSnapshot, otherSide, type Side } from '../../games/index.ts';

const DRAWS = {
  repetition: 'the same position came up three times',
  'forty-moves': 'forty moves each went by without progress',
  agreed: 'both players agreed',
};

export function nameOf({ players }: MatchSnapshot, side: Side): string {
  return players?.[side].user.name ?? side;
}

/** `reader` is the side to call "you". */
export function resultSentence(snapshot: MatchSnapshot, reader?: Side): string | undefined {
  const { result } = snapshot;
  const who = (side: Side) => (side === reader ? 'you' : nameOf(snapshot, side));
  if (!result) return undefined;
  if (result.kind === 'drawn') return `A draw: ${DRAWS[result.reason]}.`;
  if (result.kind === 'abandoned') {
    const why = result.reason === 'left' ? 'vanished' : 'missed three turns in a row';
    return `Abandoned, so nobody wins: ${who(result.absent)} ${why}.`;
  }
  const wins = result.winner === reader ? 'You win' : `${who(result.winner)} wins`;
  return `${wins}: ${who(otherSide(result.winner))} ${result.reason === 'resigned' ? 'resigned' : 'had no move left'}.`;
}
