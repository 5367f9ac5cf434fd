import type { Progress } from '../../protocol/events.ts';
import type { LinkName } from '../../protocol/limits.ts';

export function stageWords(stage: Progress['stage'], link: LinkName): string {
  if (stage !== 'waiting') return stage;
  return link === 'classic' ? 'waiting for the lock' : 'waiting for a lane';
}

export function bar(fraction: number, width: number): string {
  const filled = Math.round(Math.min(1, Math.max(0, fraction)) * width);
  return '█'.repeat(filled) + '░'.repeat(width - filled);
}
