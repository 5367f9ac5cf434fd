import { readFileSync } from 'node:fs';
import { pick } from '../sim/random.ts';

export const TEN_KB = 10_000;

/** A story written for this benchmark, unless PROSE names another file. Nothing was tuned on it. */
export function prose(): string {
  const bytes = readFileSync(process.env.PROSE ?? new URL('prose.txt', import.meta.url));
  return bytes.subarray(0, TEN_KB).toString();
}

const whole = (below: number, random: () => number) => Math.floor(random() * below);

const WORDS = `cool epic super mega tiny dark pixel turbo happy silly ninja cosmic golden frosty lucky wild
  cat dog fox panda dragon wizard gamer coder tiger robot pickle waffle comet otter banana knight`.split(
  /\s+/,
);

/** Names as Scratchers make them: two words and a number. */
export const wordName = (random: () => number) =>
  `${pick(WORDS.slice(0, 16), random)}${pick(WORDS.slice(16), random)}${whole(100, random)}`;

/** Names as TurboWarp gives them out. */
export const playerName = (random: () => number) => `player${whole(10_000, random)}`;

/** Names with nothing to share: 6 to 10 random letters. */
export const letterName = (random: () => number) =>
  String.fromCharCode(...Array.from({ length: 6 + whole(5, random) }, () => 97 + whole(26, random)));

export function scoreboard(random: () => number, makeName: typeof wordName) {
  const rows: object[] = [];
  for (let bytes = 2; bytes < TEN_KB; bytes += JSON.stringify(rows.at(-1)).length + 1) {
    rows.push({ name: makeName(random), score: whole(10_000, random) });
  }
  return rows;
}

export function moves(count: number, random: () => number) {
  const square = () => [whole(8, random), whole(8, random)];
  return Array.from({ length: count }, (_, turn) => {
    return { type: 'move', game: 17, turn, from: square(), to: square() };
  });
}

export function printable(length: number, random: () => number): string {
  return Array.from({ length }, () => String.fromCharCode(32 + whole(95, random))).join('');
}

export function byteCount(data: unknown): number {
  if (data instanceof Uint8Array) return data.length;
  return Buffer.byteLength(typeof data === 'string' ? data : JSON.stringify(data));
}
