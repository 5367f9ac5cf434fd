import { render } from 'ink';
import { aborted } from '../interruption.ts';
import { App, type AppProps } from './app.tsx';
import { FullScreen } from './full-screen.ts';

/** Shows a screen until the user quits, `stop` aborts, or `work` fails. Then it restores the terminal. */
export async function show(
  props: Omit<AppProps, 'quit'>,
  stop: AbortSignal,
  work: Promise<unknown>,
): Promise<void> {
  const fullScreen = new FullScreen(process.stdout);
  const ink = render(<App {...props} quit={() => ink.unmount()} />, {
    stdout: fullScreen as unknown as NodeJS.WriteStream,
    // This is what makes Ink write whole frames and nothing else.
    debug: true,
    exitOnCtrlC: false,
    patchConsole: false,
  });
  const exited = ink.waitUntilExit();
  try {
    await Promise.race([exited, aborted(stop), work.then(() => exited)]);
  } finally {
    ink.unmount();
    fullScreen.close();
  }
}
