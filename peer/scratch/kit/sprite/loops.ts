import { mod, plus, random, repeat, type Value, type Variable } from '../language/index.ts';

/** From 1 to `count`. */
export function countUp(counter: Variable, count: Value, body: () => void): void {
  counter.set(0);
  repeat(count, () => {
    counter.change(1);
    body();
  });
}

/** From the last row to the first, so that `body` may delete its row. */
export function countDown(row: Variable, count: Value, body: () => void): void {
  row.set(count);
  repeat(count, () => {
    body();
    row.change(-1);
  });
}

/** Starts anywhere, so that the same row is not always the one for which a frame has no room. */
export function goRound(row: Variable, count: Value, body: () => void): void {
  row.set(random(1, count));
  repeat(count, () => {
    row.set(plus(mod(row, count), 1));
    body();
  });
}
