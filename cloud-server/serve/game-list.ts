import { escapeHtml } from '../../common/reply.ts';

const STYLES = `
body { max-width: 30em; margin: 2em auto; padding: 0 1em; background: #f3f2fc; color: #23204a; font: 20px system-ui, sans-serif; }
ul { padding: 0; list-style: none; }
a { display: block; margin: .6em 0; padding: .8em 1em; border-radius: 14px; background: white; color: #5b47e0; font-weight: 700; text-decoration: none; overflow-wrap: anywhere; }
a:hover, a:focus { background: #5b47e0; color: white; }`;

export const PAGE = /\.html?$/i;
export const PROJECT = /\.sb3$/i;
/** After a project's address, this asks for the page that plays it. The bare address is the file, which a page may load. */
export const PLAY_QUERY = 'play';

export function titleOf(name: string): string {
  return name.replace(/(\.html?|\.sb3|\/)$/i, '');
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

/** A page of links to pages, projects and folders. A folder's name ends in a slash. */
export function listGames(names: string[]): string {
  const items = names.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => {
    const link = encodePath(name) + (PROJECT.test(name) ? `?${PLAY_QUERY}` : '');
    return `<li><a href="./${escapeHtml(link)}">${escapeHtml(titleOf(name))}</a>`;
  });
  return `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Games</title><style>${STYLES}</style><h1>Games</h1><ul>${items.join('')}</ul>`;
}
