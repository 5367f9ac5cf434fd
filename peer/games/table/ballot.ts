/** One keeper's claim to a table. */
export interface Ballot {
  /**
   * Names an unbroken line of keepers, each elected by a quorum of the last one's players. Within an epoch, a later
   * keeper has every resolved move. Opening a table starts an epoch, and so does taking it over without a quorum.
   */
  readonly epoch: number;
  readonly term: number;
  readonly keeperId: string;
}

/** Above 0 if `a` is the later. Ids order the candidates for one term, so a vote is never split. */
export function compareBallots(a: Omit<Ballot, 'epoch'>, b: Omit<Ballot, 'epoch'>): number {
  return a.term - b.term || Number(a.keeperId < b.keeperId) - Number(a.keeperId > b.keeperId);
}

export function isSameBallot(a: Ballot | undefined, b: Ballot): boolean {
  return a?.epoch === b.epoch && compareBallots(a, b) === 0;
}

/** How far a log has come. */
export interface LogPosition extends Omit<Ballot, 'epoch'> {
  readonly seq: number;
}

export function isAhead(a: LogPosition, b: LogPosition): boolean {
  return (compareBallots(a, b) || a.seq - b.seq) > 0;
}
