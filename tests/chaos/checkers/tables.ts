import { Tables } from '../actors/tables.ts';
import type { History } from '../history.ts';

/** A table holds only moves that were made, each at most once, and each player's in the order made. */
export function checkMoves(history: History): string[] {
  const { tables = [], moves = [] } = history.actor(Tables) ?? {};
  return [...tables].flatMap(([{ label }, table]) =>
    table.getSnapshot().state.flatMap((move, index, played) => {
      if (!moves[move]) return [`${label} has move ${move}, which nobody made`];
      const earlier = played.slice(0, index).filter((other) => moves[other]?.by === moves[move].by);
      if (earlier.includes(move)) return [`${label} has move ${move} twice`];
      return earlier.some((other) => other > move) ? [`${label} has move ${move} out of order`] : [];
    }),
  );
}

/** Once faults stop, all see one table, with no seat kept for the dead. Every move settles, and fresh ones are played. */
export function checkTablesAgree(history: History): string[] {
  const { living = [], moves = [] } = history.actor(Tables) ?? {};
  const views = living.map(([{ label }, table]) => {
    const { phase, seats, state } = table.getSnapshot();
    const seated = seats.map((player) => player && history.find(player.user.id));
    const text = `${phase}, seats [${seated.map((player) => player?.label)}], moves [${state}]`;
    return {
      label,
      text,
      isSound: phase === 'open' && seated.every((player) => player?.endedAtMs === undefined),
    };
  });
  const faults = views
    .filter(({ text, isSound }) => !isSound || text !== views[0].text)
    .map(
      ({ label, text }) =>
        `the tables disagree: ${label} has ${text}; ${views[0].label} has ${views[0].text}`,
    );
  const played = living[0]?.[1].getSnapshot().state ?? [];
  // The only one left after two or more deaths cannot tell that it is not cut off, and so plays no move.
  const isInDoubt =
    history.living.length === 1 && history.participants.filter(({ isDead }) => isDead).length > 1;
  for (const [move, { by, outcome, mustSucceed }] of moves.entries()) {
    if (!outcome && !by.isDead) faults.push(`move ${move} of ${by.label} never settled`);
    else if (
      mustSucceed &&
      !(isInDoubt && outcome?.error?.code === 'timeout') &&
      (outcome?.error || !played.includes(move))
    )
      faults.push(`move ${move} of ${by.label} was not played after healing: ${outcome?.error?.message}`);
  }
  return faults;
}

/** A move that resolved among two or more players stays, unless more than one of them has died or left since. */
export function checkResolvedMoves(history: History): string[] {
  const { living = [], moves = [] } = history.actor(Tables) ?? {};
  return moves.flatMap(({ by, outcome }, move) => {
    const { playerIds = [] } = outcome ?? {};
    const ended = playerIds.filter((id) => history.find(id)?.endedAtMs !== undefined);
    if (playerIds.length < 2 || ended.length > 1) return [];
    return living
      .filter(([, table]) => !table.getSnapshot().state.includes(move))
      .map(([{ label }]) => `move ${move} of ${by.label} resolved, but ${label} does not have it`);
  });
}
