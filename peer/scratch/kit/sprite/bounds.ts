import { above, below, type Place, type Value, when } from '../language/index.ts';

export const atMost = (place: Place, most: Value): void => when(above(place, most), () => place.set(most));
export const atLeast = (place: Place, least: Value): void =>
  when(below(place, least), () => place.set(least));

export function keepBetween(place: Place, least: Value, most: Value): void {
  atLeast(place, least);
  atMost(place, most);
}
