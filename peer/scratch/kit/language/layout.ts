import type { Script } from './blocks.ts';
import { Code } from './code.ts';
import type { Field, SavedBlock, SavedComment } from './sb3.ts';

type Blocks = Code['blocks'];

/** One column of the code area, under a comment that says what it is for. */
export interface Column {
  heading: string;
  scripts: Script[];
}

/** The editor's own measures, in its units, rounded up. */
const SIZE = { line: 48, nesting: 8, arm: 32, hat: 56, letter: 9, slot: 44, gap: 56 };
/** The editor may nudge a definition up and left by about 55 when it opens the sprite. */
const MARGIN = 72;
const COMMENT = { width: 520, lettersPerLine: 58, line: 20, frame: 60 };
/**
 * On opening a sprite, the editor lays out and paints all its blocks again for each comment that is attached to one.
 * With more scripts than this, the comments only lie above them.
 */
const MOST_ATTACHED_COMMENTS = 40;

/** Known by its width, since some editors give comments new ids when they save. */
export const isOurComment = ({ width }: SavedComment): boolean => width === COMMENT.width;

/** Whether the hat still lies where `layOut` put it, under this comment. */
export const liesUnder = (comment: SavedComment, hat: SavedBlock | undefined): boolean =>
  isOurComment(comment) && hat?.x === comment.x && hat.y === comment.y + comment.height + MARGIN;

/** Builds the scripts, and places them and their comments so that nothing overlaps. */
export function layOut(columns: Column[], idPrefix: string): Code {
  const code = new Code(idPrefix);
  const attaches = columns.flatMap(({ scripts }) => scripts).length <= MOST_ATTACHED_COMMENTS;
  let x = MARGIN;
  for (const { heading, scripts } of columns) {
    let y = SIZE.gap;
    let width = COMMENT.width;
    const addComment = (text: string, blockId: string | null): string => {
      const lines = text.split('\n').map((line) => Math.ceil((line.length + 1) / COMMENT.lettersPerLine));
      const height = COMMENT.frame + COMMENT.line * lines.reduce((a, b) => a + b);
      const id = code.newId();
      code.comments[id] = { blockId, x, y, width: COMMENT.width, height, minimized: false, text };
      y += height + MARGIN;
      return id;
    };
    addComment(heading, null);
    for (const script of scripts) {
      const id = code.addStack(script.build());
      const comment = addComment(script.comment, attaches ? id : null);
      Object.assign(code.blocks[id] as SavedBlock, { x, y }, attaches && { comment });
      const size = measureStack(code.blocks, id);
      y += SIZE.hat + size.height + SIZE.gap;
      width = Math.max(width, size.width);
    }
    x += width + 2 * MARGIN;
  }
  return code;
}

function measureStack(blocks: Blocks, firstId: string): { width: number; height: number } {
  let [width, height] = [0, 0];
  for (let block = blocks[firstId]; block; block = blocks[block.next ?? '']) {
    const line = measureLine(blocks, block);
    width = Math.max(width, line.width);
    height += SIZE.line + SIZE.nesting * Math.max(0, line.depth - 1);
    for (const [name, input] of Object.entries(block.inputs)) {
      if (!name.startsWith('SUBSTACK')) continue;
      const inner = measureStack(blocks, input[1] as string);
      width = Math.max(width, inner.width + SIZE.arm);
      height += inner.height + SIZE.arm;
    }
  }
  return { width, height };
}

function measureLine(
  blocks: Blocks,
  { opcode, inputs, fields, mutation }: SavedBlock,
): { width: number; depth: number } {
  // After its category, an opcode is about as long as the block's own words.
  const words = mutation?.proccode ?? opcode.slice(opcode.indexOf('_') + 1);
  let width = SIZE.slot + SIZE.letter * words.length;
  let depth = 0;
  for (const name in fields) width += SIZE.letter * (fields[name] as Field)[0].length;
  for (const name in inputs) {
    if (name.startsWith('SUBSTACK')) continue;
    const content = inputs[name]?.[1];
    const inner = Array.isArray(content)
      ? { width: SIZE.slot + SIZE.letter * content[1].length, depth: 1 }
      : measureLine(blocks, blocks[content as string] as SavedBlock);
    width += inner.width + SIZE.nesting;
    depth = Math.max(depth, inner.depth);
  }
  return { width, depth: depth + 1 };
}
