import { type Lane, type RoomHistory, WINDOW_MS } from './room-history.ts';

const TICK_WIDTH = 3;
const TICK_MARGIN = 4;

/** Draws one client's writes as ticks, with now at the right edge and a faint line for each second. */
export function drawLane(canvas: HTMLCanvasElement, lane: Lane, history: RoomHistory, nowMs: number): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const xOf = (atMs: number) => Math.round((1 - (nowMs - atMs) / WINDOW_MS) * (width - TICK_WIDTH));
  pen.fillStyle = '#8884';
  for (let agoMs = 1000; agoMs < WINDOW_MS; agoMs += 1000) pen.fillRect(xOf(nowMs - agoMs), 0, 1, height);
  for (const { atMs, name } of lane.writes) {
    pen.fillStyle = history.colourOf(name);
    pen.fillRect(xOf(atMs), TICK_MARGIN, TICK_WIDTH, height - 2 * TICK_MARGIN);
  }
}
