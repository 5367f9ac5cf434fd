import { pad } from '../../../protocol/wire/digits.ts';

/** The digits of a motion record or a query. Most are well formed, with any values at all. */
export function hostileMotionDigits(random: () => number): string {
  const below = (limit: number) => Math.floor(limit * random());
  const digits = (count: number) => Array.from({ length: count }, () => below(10)).join('');
  const record = (kind: number, body: string) => kind + pad(body.length, 3) + body;
  if (random() < 0.15) return record(8, `30${digits(random() < 0.5 ? 4 * below(9) : below(30))}`);
  if (random() < 0.2) return record(9, digits(below(200)));
  const [count, width] = [below(8), below(10)];
  const spacing = random() < 0.5 ? pad(below(3), 3) : digits(3);
  return record(
    9,
    `${digits(29)}${spacing}${below(10)}3${count}${width}${below(10)}${digits(count * width + 10 * below(12))}`,
  );
}
