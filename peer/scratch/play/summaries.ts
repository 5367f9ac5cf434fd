import { setImmediate } from 'node:timers/promises';
import { versionOf } from '../../../common/files.ts';
import { LruMap } from '../../../common/lru-map.ts';
import { skimProject } from '../project-file.ts';
import { type Summary, summaryOf } from './game.ts';

const MAX_KNOWN_VERSIONS = 256;

const summariesByVersion = new LruMap<string, Promise<Summary | undefined>>(MAX_KNOWN_VERSIONS);
let lastReading: Promise<unknown> = Promise.resolve();

/** Every running game waits while a file is read, so files are only skimmed, and the cloud has a turn after each. */
function skimInTurn(file: string): Promise<Summary | undefined> {
  const reading = lastReading
    .then(() => setImmediate())
    .then(() => summaryOf(file, skimProject(file)))
    .catch(() => undefined);
  lastReading = reading;
  return reading;
}

/** Gives nothing if the file is no project. Each version is read once, since a whole class asks in the same moment. */
export function summarize(file: string): Promise<Summary | undefined> {
  const version = `${versionOf(file)} ${file}`;
  const summary = summariesByVersion.get(version) ?? skimInTurn(file);
  summariesByVersion.set(version, summary);
  return summary;
}
