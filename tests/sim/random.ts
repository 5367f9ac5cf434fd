export { seededRandom } from '../../common/seeded-random.ts';

export function pick<Item>(items: readonly Item[], random: () => number): Item {
  return items[Math.floor(random() * items.length)];
}

export function randomBytes(count: number, random: () => number): Uint8Array {
  return new Uint8Array(count).map(() => Math.floor(random() * 256));
}
