import type { EmbedCloud } from '../../../common/embedding.ts';
import { plainText } from '../../../common/printable.ts';
import { startOnAnyPort } from '../../terminal/demo/cloud.ts';
import { aborted, untilInterrupted } from '../../terminal/interruption.ts';
import { kitPath } from '../copy-kit.ts';
import { playSite, ROOM } from './play-site.ts';
import { WatchedGame } from './watched-game.ts';

export interface PlayFlags {
  players: number;
  port?: number;
  open: boolean;
}

/** Runs `cloudpost play` until it is told to stop. */
export async function play(
  typedFile: string | undefined,
  flags: PlayFlags,
  embedCloud: EmbedCloud,
): Promise<void> {
  const watched = new WatchedGame(typedFile ?? kitPath('coin-dash.sb3'));
  const start = ({ port }: { port: number }) =>
    embedCloud(port, (cloud) => playSite(watched, flags.players, cloud));
  await untilInterrupted(async (stop) => {
    const cloud = await (flags.port === undefined ? startOnAnyPort(start) : start({ port: flags.port }));
    const page = `${cloud.url.replace(/^ws/, 'http')}/`;
    console.log(`Play ${plainText(watched.game.title)} at ${page}`);
    console.log(`Bots can join room ${ROOM} at ${cloud.url}`);
    console.log(`${typedFile === undefined ? '' : 'Save the project to reload it. '}Press Ctrl-C to stop.`);
    if (flags.open && process.stdout.isTTY) await openBrowser(page);
    await aborted(stop);
    await cloud.close();
  }).finally(() => watched.close());
}

/** The address has been printed, so a machine with no browser loses nothing. */
async function openBrowser(page: string): Promise<void> {
  const { default: open } = await import('open');
  await open(page).then(
    (opener) => opener.on('error', () => {}),
    () => {},
  );
}
