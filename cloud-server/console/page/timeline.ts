import type { RoomHistory } from './room-history.ts';
import { WINDOW_MS } from './seating.ts';

const TICK_WIDTH = 2;

/** Draws each player's writes as ticks, with now at the right edge and a faint line for each second. */
export function drawTimelines(canvases: HTMLCanvasElement[], history: RoomHistory, nowMs: number): void {
  // All are the same size, and measuring each would lay the page out again for each.
  const { clientWidth: width = 0, clientHeight: height = 0 } = canvases[0] ?? {};
  if (width === 0) return;
  const xOf = (atMs: number) => Math.round((1 - (nowMs - atMs) / WINDOW_MS) * (width - TICK_WIDTH));
  for (const [place, canvas] of canvases.entries()) {
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = '#8883';
    for (let agoMs = 1000; agoMs < WINDOW_MS; agoMs += 1000) pen.fillRect(xOf(nowMs - agoMs), 0, 1, height);
    for (const { atMs, name } of history.seating.seats[place]?.writes ?? []) {
      pen.fillStyle = history.colourOf(name);
      pen.fillRect(xOf(atMs), 0, TICK_WIDTH, height);
    }
  }
}
