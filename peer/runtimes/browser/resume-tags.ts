import { drawResumeTag } from '../../../protocol/roster/resumption.ts';
import { standardRuntime } from '../runtime.ts';

/** A page may have several peers in one room. Each takes the first place whose peer has closed. */
const placesByRoom = new Map<string, (() => boolean)[]>();

/** Session storage lasts through a reload, and belongs to one tab. A random tag needs no key behind it. */
export function keepResumeTag(room: string, isClosed: () => boolean): string | undefined {
  const places = placesByRoom.get(room) ?? [];
  const freePlace = places.findIndex((isFree) => isFree());
  const place = freePlace < 0 ? places.length : freePlace;
  places[place] = isClosed;
  placesByRoom.set(room, places);
  const item = `cloudpost resume tag ${place} ${room}`;
  try {
    const tag = sessionStorage.getItem(item) ?? drawResumeTag(standardRuntime.random);
    sessionStorage.setItem(item, tag);
    return tag;
  } catch {
    // A worker, a sandboxed frame, or a browser that blocks storage.
    return undefined;
  }
}
