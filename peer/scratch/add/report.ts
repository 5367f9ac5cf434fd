import { counted } from '../../terminal/plain-text.ts';
import { PARTS } from '../kit/sprite/parts.ts';
import type { ProjectFile } from '../project-file.ts';
import type { Outcome } from './add.ts';
import { namesIn } from './names.ts';
import { blocksIn } from './scripts.ts';

const SCRATCH_JSON_MB = 5;
/** What scrolling games usually call the place of the view, such as "SCROLL X" or "camY". */
const SCROLL_NAME = /^[^a-z]*(scroll|cam|camera)[ _.-]*[xy]$/i;

const listed = new Intl.ListFormat('en-GB');
const quoted = (name: string): string => `"${name.replaceAll('%s', '( )')}"`;
const changes = (names: Map<string, string>): string =>
  listed.format([...names].map(([from, to]) => `${quoted(from)} is ${quoted(to)}`));

/** Double quotes suit every shell, except that those of Linux and macOS act on some marks inside them. */
function typed(path: string): string {
  if (process.platform !== 'win32' && /[!$`"\\]/.test(path)) return `'${path.replaceAll("'", "'\\''")}'`;
  return /^[\p{L}\p{N}_./:\\-]+$/u.test(path) ? path : `"${path}"`;
}

/** What was done, and what to do next. */
export function report({ project, json }: ProjectFile, outcome: Outcome, out: string): string[] {
  const { isUpgrade, parts, cloud, home, addedJoin, placeholder, moving, renamed, keptCopies } = outcome;
  const names = (some: typeof parts): string[] => some.map(({ name }) => name);
  const absent = names(PARTS.filter((part) => !parts.includes(part)));
  const withParts =
    parts.length > 0
      ? `, with the ${parts.length > 1 ? 'parts' : 'part'} ${listed.format(names(parts))}`
      : '';
  const usesCamera = project.targets
    .flatMap(blocksIn)
    .some(({ opcode }) => /^(video|face)Sensing_/.test(opcode));
  const scroll = project.targets
    .flatMap(namesIn)
    .find(({ kind, name }) => kind === 'variable' && SCROLL_NAME.test(name));
  const lines = [
    `Wrote ${out}`,
    `${isUpgrade ? 'Upgraded' : 'Added'} the cloudpost sprite${withParts}. Do not click it in Scratch, which is slow to open it.`,
    `It uses ${counted(cloud.lanes, 'cloud variable')}${cloud.own.length > 0 ? `, beside ${cloud.own.length} of yours` : ''}.`,
    `${quoted(home.name)} has the blocks, under My Blocks${addedJoin ? ', and joins at the green flag' : ''}.`,
    placeholder &&
      `Scratch opens a project on its first sprite, so the empty sprite ${quoted(placeholder.name)} comes before ours.`,
    moving?.isNew &&
      `Everyone sees ${quoted(moving.player.name)} move. The new sprite ${quoted(moving.others.name)} draws the other players.`,
    moving?.isNew &&
      scroll &&
      `The game seems to scroll, since it has ${quoted(scroll.name)}, but that sprite knows only places on the screen. Two of its blocks need changing: see "If your game scrolls" in docs/scratch.md.`,
    moving?.isNew === false &&
      `${quoted(moving.others.name)} has the costumes of ${quoted(moving.player.name)} again.`,
    renamed.size > 0 && `You already use some of our names, so our ${changes(renamed)}.`,
    cloud.renamed.size > 0 && `The lanes need their names, so your ${changes(cloud.renamed)}.`,
    ...keptCopies.map(
      ({ target, script }) =>
        `You changed ${quoted(script.label)} in ${quoted(target.name)}, so it was kept. The kit's cloudpost.sb3 has a newer one.`,
    ),
    usesCamera &&
      'Scratch turns the cloud off in a project with Video Sensing or Face Sensing. Remove those blocks before you share it there.',
    json.header.size > SCRATCH_JSON_MB * 2 ** 20 &&
      `Its blocks and lists are over the ${SCRATCH_JSON_MB} MB that Scratch's website will save. Empty a long list, or leave parts out with --trim.`,
    absent.length > 0 && `For more blocks: npx cloudpost add ${typed(out)} --with ${absent.join(',')}`,
    `Try it now: npx cloudpost play ${typed(out)}`,
  ];
  return lines.filter((line) => typeof line === 'string');
}
