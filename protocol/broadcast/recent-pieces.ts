import type { Member } from '../roster/contact.ts';
import { detached } from '../wire/digits.ts';
import type { PieceRecord } from './records.ts';

const MAX_PIECES = 512;
const MAX_DIGITS = 2_000_000;

/** The latest pieces from all writers, whoever they are for. Our place may come late, and parity needs them. */
export class RecentPieces {
  #pieces: { from: Member; piece: PieceRecord }[] = [];
  #digitCount = 0;

  add(from: Member, piece: PieceRecord): void {
    this.#pieces.push({ from, piece: { ...piece, digits: detached(piece.digits) } });
    this.#digitCount += piece.digits.length;
    while (this.#pieces.length > MAX_PIECES || this.#digitCount > MAX_DIGITS) {
      this.#digitCount -= this.#pieces.shift()?.piece.digits.length ?? 0;
    }
  }

  of(writer: Member, run: number): PieceRecord[] {
    return this.#pieces
      .filter(({ from, piece }) => from === writer && piece.run === run)
      .map(({ piece }) => piece);
  }

  forget(writer: Member): void {
    this.#pieces = this.#pieces.filter(({ from }) => from !== writer);
    this.#digitCount = this.#pieces.reduce((sum, { piece }) => sum + piece.digits.length, 0);
  }
}
