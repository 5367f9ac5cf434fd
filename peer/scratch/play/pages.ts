// What the pages of `play` and of a classroom share: their frame and their policy.
import type { ServerResponse } from 'node:http';
import { escapeHtml, HTML, reply } from '../../../common/reply.ts';
import { OWN_PATH, PLAYER_PATH } from './page-files.ts';

/** Whatever a project holds, the browser lets it ask nothing of another host. The player compiles blocks with `eval`. */
function policy(host = ''): string {
  // Older Safari does not count a socket as 'self'.
  const sockets = /^[\w.:-]+$/.test(host) ? `ws://${host} wss://${host}` : '';
  return [
    "default-src 'self' data: blob:",
    "script-src 'self' data: blob: 'unsafe-eval'",
    "style-src 'self' data: 'unsafe-inline'",
    `connect-src 'self' data: blob: ${sockets}`,
    "form-action 'none'",
    "base-uri 'none'",
  ].join('; ');
}

export interface Page {
  /** Also the name of its script in page/, and the class of its body. */
  kind: 'play' | 'frame' | 'classroom';
  title: string;
  /** For the script, by the names of the `data-` attributes. */
  data: Record<string, string | number>;
  markup: string;
  /** Whether it runs a project, and if so whether that needs the instruments, which double the player's size. */
  project?: { usesMusic: boolean };
}

export function sendPage({ kind, title, data, markup, project }: Page, response: ServerResponse): true {
  const attributes = Object.entries(data).map(([name, value]) => ` data-${name}="${escapeHtml(`${value}`)}"`);
  const player = `${PLAYER_PATH}scaffolding-${project?.usesMusic ? 'full' : 'min'}.js`;
  const page = `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="${OWN_PATH}styles.css">
${project ? `<script defer src="${player}"></script>` : ''}
<script type="module" src="${OWN_PATH}${kind}.js"></script>
<body class="${kind}"${attributes.join('')}>${markup}</body>
</html>`;
  response.setHeader('Content-Security-Policy', policy(response.req.headers.host));
  return reply(response, 200, page, HTML);
}
