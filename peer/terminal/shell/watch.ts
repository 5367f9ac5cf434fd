import chalk, { type ChalkInstance } from 'chalk';
import { plainText } from '../../../common/printable.ts';
import { type Sighting, watchRoom } from '../../client/watch.ts';
import { aborted, untilInterrupted } from '../interruption.ts';
import { type RoomFlags, roomOptions } from '../peer-flags.ts';
import { jsonLine } from '../plain-text.ts';

const TYPES_BY_STYLE: [ChalkInstance, Sighting['type'][]][] = [
  [chalk.cyan.bold, ['message']],
  [chalk.cyan, ['data', 'state']],
  [chalk.green, ['ack', 'handshake']],
  [chalk.yellow, ['claim', 'release']],
  [chalk.magenta, ['hello', 'goodbye', 'roll-call']],
  [chalk.red, ['retry', 'bad-crc', 'junk', 'unreadable', 'replay', 'disconnected']],
  [chalk.bold, ['connected', 'link', 'diagnosis']],
];

/** Prints lines instead of drawing a screen, so that the past can be scrolled back to, searched and saved. */
export function watch(flags: RoomFlags & { json?: boolean }): Promise<void> {
  return untilInterrupted(async (stop) => {
    let hasConnected = false;
    const watcher = watchRoom(roomOptions(flags), (sighting) => {
      hasConnected ||= sighting.type === 'connected';
      if (flags.json) process.stdout.write(jsonLine(sighting));
      // A server that is not there is told once, by the error.
      else if (hasConnected) process.stdout.write(lineOf(sighting, `room ${watcher.room} at ${watcher.url}`));
    });
    await Promise.race([watcher.done, aborted(stop)]);
    watcher.close();
  });
}

function lineOf({ atMs, type, stored, text }: Sighting, place: string): string {
  const style = (!stored && TYPES_BY_STYLE.find(([, types]) => types.includes(type))?.[0]) || chalk.gray;
  const words = plainText(type === 'connected' ? `watching ${place}` : text);
  const time = chalk.gray((atMs / 1000).toFixed(2).padStart(7));
  return `${time} ${style(type.padEnd(10))} ${style === chalk.gray ? style(words) : words}\n`;
}
