import type { Progress } from '../../../protocol/events.ts';
import type { Peer } from '../../client/types.ts';
import { counted, minutesAndSeconds } from '../plain-text.ts';
import { bar, stageWords } from '../progress.ts';

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

/** One line that rewrites itself. It draws nothing unless the stream is a terminal. */
export function progressBar(peer: Pick<Peer, 'clock' | 'link'>, stream: NodeJS.WriteStream) {
  let firstMs: number | undefined;
  const draw = (text: string) => {
    if (stream.isTTY) stream.write(CLEAR_LINE + text.slice(0, (stream.columns || 80) - 1));
  };
  return {
    update({ stage, confirmedBytes, totalBytes }: Progress): void {
      firstMs ??= peer.clock.now();
      const fraction = totalBytes === 0 ? 0 : confirmedBytes / totalBytes;
      const leftMs = ((peer.clock.now() - firstMs) * (1 - fraction)) / fraction;
      const state =
        stage === 'sent' && fraction > 0 ? `${minutesAndSeconds(leftMs)} left` : stageWords(stage, peer.link);
      draw(
        `${bar(fraction, BAR_WIDTH)} ${Math.floor(fraction * 100)}% of ${counted(totalBytes, 'byte')}, ${state}`,
      );
    },
    clear: () => draw(''),
  };
}
