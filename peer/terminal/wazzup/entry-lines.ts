import type { LinkName } from '../../../protocol/limits.ts';
import { PHRASES } from '../../games/phrases.ts';
import { duration } from '../plain-text.ts';
import { stageWords } from '../progress.ts';
import { bad, busy, faint, good, other, own, type Span, type Spans, strong, wrapped } from '../ui/spans.ts';
import type { Entry, Sent } from './conversation.ts';

const PHRASE_WIDTH = Math.max(...PHRASES.map((phrase) => phrase.length));

const PRESENCE = {
  joined: 'joined',
  left: 'said goodbye',
  unresponsive: 'stopped answering',
  replaced: 'started afresh',
  back: 'is back',
  gone: 'did not come back',
  disconnected: 'was cut off',
};

export function entryLines(entries: readonly Entry[], link: LinkName, width: number): Spans[] {
  const roomForNames = Math.max(8, width - PHRASE_WIDTH - 26);
  const nameWidth = Math.min(roomForNames, Math.max(0, ...entries.map(({ name }) => name.length)));
  return entries.flatMap((entry): Spans[] => {
    if (entry.kind === 'presence') return [[faint(`· ${entry.name} ${PRESENCE[entry.change]}`)]];
    const name =
      entry.name.length > nameWidth ? `${entry.name.slice(0, nameWidth - 1)}…` : entry.name.padEnd(nameWidth);
    if (entry.kind === 'received') {
      return [
        [
          other(`← ${name} `),
          entry.phrase ? strong(entry.phrase) : faint('(not a fixed phrase, so refused)'),
        ],
      ];
    }
    const why = wrapped(entry.failure ?? '', width - 2).map((line) => [bad(`  ${line}`)]);
    const phrase = width >= 50 ? entry.phrase.padEnd(PHRASE_WIDTH) : entry.phrase;
    return [[own(`→ ${name} `), `${phrase} `, progressOf(entry, link)], ...why];
  });
}

function progressOf({ stage, tookMs, failure }: Sent, link: LinkName): Span {
  if (failure) return bad('✗ failed');
  if (tookMs !== undefined) return good(`✓ confirmed in ${duration(tookMs)}`);
  return stage === 'retrying' ? bad('↻ retrying') : busy(`… ${stageWords(stage, link)}`);
}
