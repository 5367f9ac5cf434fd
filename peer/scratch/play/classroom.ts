import type { ServerResponse } from 'node:http';
import type { ProjectPlayer } from '../../../common/embedding.ts';
import { pathOf, queryOf, reply } from '../../../common/reply.ts';
import { NAME_PATTERN } from '../../../protocol/limits.ts';
import { readProject } from '../project-file.ts';
import { classroomMarkup } from './markup.ts';
import { NameRegister } from './name-register.ts';
import { OWN_PATH, pageFiles } from './page-files.ts';
import { sendPage } from './pages.ts';
import { pupilName } from './pupil-name.ts';
import { summarize } from './summaries.ts';

const NAME_URL = `${OWN_PATH}name`;
const CLAIM_URL = `${OWN_PATH}claim`;
const BROWSER_ID = /^\d{1,20}$/;
const UNREADABLE =
  'This file is not a whole Scratch 3 project. Ask for it to be saved again, then reload this page.\n';

const names = new NameRegister();
const servePageFiles = pageFiles({ compresses: true });

function answerClaim(query: URLSearchParams, response: ServerResponse): true {
  const [name, browser] = [query.get('name') ?? '', query.get('browser') ?? ''];
  if (!NAME_PATTERN.test(name) || !BROWSER_ID.test(browser))
    return reply(response, 400, 'Give a name and a browser.\n');
  return names.claim(name, browser, performance.now())
    ? reply(response, 200, 'It is yours.\n')
    : reply(response, 409, 'It is taken.\n');
}

export const classroom: ProjectPlayer = {
  check: readProject,

  async sendPage({ file, url, room }, response) {
    const project = await summarize(file);
    // The cause names a path on the teacher's machine, so pupils are not told it.
    if (!project) return reply(response, 503, UNREADABLE);
    const { title } = project;
    const data = { room, 'project-url': url, 'name-url': NAME_URL, 'claim-url': CLAIM_URL };
    return sendPage({ kind: 'classroom', title, data, markup: classroomMarkup(title), project }, response);
  },

  async handleRequest(request, response) {
    switch (pathOf(request)) {
      case NAME_URL:
        return reply(response, 200, pupilName(queryOf(request).get('typed') ?? ''));
      case CLAIM_URL:
        return answerClaim(queryOf(request), response);
      default:
        return servePageFiles(request, response);
    }
  },
};
