import { statSync } from 'node:fs';
import type { ProjectPlayer } from '../../../common/embedding.ts';
import { LruMap } from '../../../common/lru-map.ts';
import { pathOf, queryOf, reply } from '../../../common/reply.ts';
import { type Game, readGame } from './game.ts';
import { classroomMarkup } from './markup.ts';
import { OWN_PATH, pageFiles } from './page-files.ts';
import { sendPage } from './pages.ts';
import { pupilName } from './pupil-name.ts';

const NAME_URL = `${OWN_PATH}name`;
const MAX_KNOWN_VERSIONS = 256;
const UNREADABLE =
  'This file is not a whole Scratch 3 project. Ask for it to be saved again, then reload this page.\n';

type Summary = Omit<Game, 'bytes'>;

const servePageFiles = pageFiles({ compresses: true });
const summariesByVersion = new LruMap<string, Summary | Error>(MAX_KNOWN_VERSIONS);

function readSummary(file: string): Summary | Error {
  try {
    const { title, usesMusic } = readGame(file);
    return { title, usesMusic };
  } catch (error) {
    return error as Error;
  }
}

/** Reads each version of a file once, since a whole class asks for its page in the same moment. */
function summarize(file: string): Summary | Error {
  const stats = statSync(file, { throwIfNoEntry: false });
  const version = `${stats?.ctimeMs} ${stats?.size} ${file}`;
  const summary = summariesByVersion.get(version) ?? readSummary(file);
  summariesByVersion.set(version, summary);
  return summary;
}

export const classroom: ProjectPlayer = {
  check(file) {
    const summary = summarize(file);
    if (summary instanceof Error) throw summary;
  },

  sendPage({ file, url, room }, response) {
    const project = summarize(file);
    // The cause names a path on the teacher's machine, so pupils are not told it.
    if (project instanceof Error) return reply(response, 503, UNREADABLE);
    const { title } = project;
    const data = { room, 'project-url': url, 'name-url': NAME_URL };
    return sendPage({ kind: 'classroom', title, data, markup: classroomMarkup(title), project }, response);
  },

  async handleRequest(request, response) {
    if (pathOf(request) !== NAME_URL) return servePageFiles(request, response);
    return reply(response, 200, pupilName(queryOf(request).get('typed') ?? ''));
  },
};
