const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Runs a command that has to tidy up. `stop` aborts on Ctrl-C, SIGTERM, a closed terminal or a closed
 * pipe. Afterwards the process ends by the signal that it got, which is how a shell knows to stop a loop.
 */
export async function untilInterrupted(run: (stop: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  let received: NodeJS.Signals | undefined;
  const onSignal = (signal: NodeJS.Signals) => {
    received = signal;
    controller.abort();
  };
  // These stay on: npm passes on a Ctrl-C that the terminal has already sent us, and tidying up is bounded.
  for (const signal of SIGNALS) process.on(signal, onSignal);
  let outputError: NodeJS.ErrnoException | undefined;
  process.stdout.on('error', (error) => {
    outputError ??= error;
    controller.abort();
  });
  try {
    await run(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
  if (received) process.kill(process.pid, received);
  else if (outputError && outputError.code !== 'EPIPE') {
    throw new Error(`Cannot write to standard output: ${outputError.message}.`);
  }
}

export function aborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve(), { once: true }));
}
