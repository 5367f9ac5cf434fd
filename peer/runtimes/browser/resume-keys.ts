/** A page may have several peers in one room. Each takes the first place whose peer has closed. */
const placesByRoom = new Map<string, (() => boolean)[]>();

/** Session storage lasts through a reload, and belongs to one tab. */
export function keepResumeKey(room: string, isClosed: () => boolean): string | undefined {
  const places = placesByRoom.get(room) ?? [];
  const freePlace = places.findIndex((isFree) => isFree());
  const place = freePlace < 0 ? places.length : freePlace;
  places[place] = isClosed;
  placesByRoom.set(room, places);
  const item = `cloudpost resume key ${place}`;
  try {
    const key = sessionStorage.getItem(item) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
    sessionStorage.setItem(item, key);
    return key;
  } catch {
    // A worker, a sandboxed frame, or a browser that blocks storage.
    return undefined;
  }
}
