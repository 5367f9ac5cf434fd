import type { Writable } from 'node:stream';
import chalk, { type ChalkInstance } from 'chalk';
import { plainText } from '../../../common/printable.ts';
import { type Sighting, watchRoom } from '../../client/watch.ts';
import { aborted, untilInterrupted } from '../interruption.ts';
import { type RoomFlags, roomOptions } from '../peer-flags.ts';
import { counted, jsonLine } from '../plain-text.ts';

const MAX_UNREAD_BYTES = 16 * 2 ** 20;

const TYPES_BY_STYLE: [ChalkInstance, Sighting['type'][]][] = [
  [chalk.cyan.bold, ['message']],
  [chalk.cyan, ['data', 'state']],
  [chalk.green, ['ack', 'handshake']],
  [chalk.yellow, ['claim', 'release']],
  [chalk.magenta, ['hello', 'goodbye', 'roll-call']],
  [chalk.red, ['retry', 'bad-crc', 'junk', 'unreadable', 'replay', 'disconnected', 'skipped']],
  [chalk.bold, ['connected', 'link', 'diagnosis']],
];

/** Prints lines instead of drawing a screen, so that the past can be scrolled back to, searched and saved. */
export function watch(flags: RoomFlags & { json?: boolean }): Promise<void> {
  return untilInterrupted(async (stop) => {
    let hasConnected = false;
    const show = skippingWhenBehind(process.stdout, (sighting) =>
      process.stdout.write(
        flags.json ? jsonLine(sighting) : lineOf(sighting, `room ${watcher.room} at ${watcher.url}`),
      ),
    );
    const watcher = watchRoom(roomOptions(flags), (sighting) => {
      hasConnected ||= sighting.type === 'connected';
      // A person is told once of a server that is not there, by the error.
      if (hasConnected || flags.json) show(sighting);
    });
    await Promise.race([watcher.done, aborted(stop)]);
    watcher.close();
  });
}

/** A room does not wait for a watcher, so lines that nobody reads, as behind `less`, would pile up for ever. */
export function skippingWhenBehind(
  output: Writable,
  show: (sighting: Sighting) => void,
): (sighting: Sighting) => void {
  let skipped: { count: number; atMs: number } | undefined;
  output.on('drain', () => {
    if (!skipped) return;
    const { count, atMs } = skipped;
    skipped = undefined;
    show({
      atMs,
      type: 'skipped',
      count,
      text: `left out ${counted(count, 'line')}: the reader was too slow`,
    });
  });
  return (sighting) => {
    if (skipped) skipped.count++;
    else if (output.writableLength > MAX_UNREAD_BYTES) skipped = { count: 1, atMs: sighting.atMs };
    else show(sighting);
  };
}

function lineOf({ atMs, type, stored, text }: Sighting, place: string): string {
  const style = (!stored && TYPES_BY_STYLE.find(([, types]) => types.includes(type))?.[0]) || chalk.gray;
  const words = plainText(type === 'connected' ? `watching ${place}` : text);
  const time = chalk.gray((atMs / 1000).toFixed(2).padStart(7));
  return `${time} ${style(type.padEnd(10))} ${style === chalk.gray ? style(words) : words}\n`;
}
