import type { User } from '../../../protocol/user.ts';
import type { PackedLedger } from './messages.ts';
import type { Seats } from './types.ts';

type PackedPlayers = PackedLedger[3];
type PackedSpectators = PackedLedger[4];

/** By seat. Terminals and CSS both know these names. */
export const SEAT_COLOURS = ['red', 'blue', 'green', 'yellow', 'magenta', 'cyan', 'white', 'gray'] as const;

export interface Member {
  readonly user: User;
  readonly seat?: number;
  /** The number of the event that gave the seat. It tells a seat that was kept from one that was taken anew. */
  readonly satAtSeq?: number;
  readonly heldUntilMs?: number;
  /** The number of the member's last request that became an event, so that none is played twice. */
  readonly request: number;
}

export function seatsOf(members: readonly Member[], seatCount: number): Seats {
  return SEAT_COLOURS.slice(0, seatCount).map((colour, seat) => {
    const member = members.find((other) => other.seat === seat);
    return member && { user: member.user, seat, colour, heldUntilMs: member.heldUntilMs };
  });
}

export function packMembers(members: readonly Member[]): [PackedPlayers, PackedSpectators] {
  const players: PackedPlayers = [];
  const spectators: PackedSpectators = [];
  for (const { user, seat, satAtSeq = 0, heldUntilMs = null, request } of members) {
    if (seat === undefined) spectators.push([user.id, user.name]);
    else players.push([user.id, user.name, seat, satAtSeq, heldUntilMs, request]);
  }
  return [players, spectators];
}

export function unpackMembers(players: PackedPlayers, spectators: PackedSpectators): Member[] {
  return [
    ...players.map(([id, name, seat, satAtSeq, heldUntilMs, request]) => {
      return { user: { id, name }, seat, satAtSeq, heldUntilMs: heldUntilMs ?? undefined, request };
    }),
    ...spectators.map(([id, name]) => ({ user: { id, name }, request: 0 })),
  ];
}
