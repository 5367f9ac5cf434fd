import type { Files } from '../kit/language/assets.ts';
import type { Code } from '../kit/language/code.ts';
import type { Column, Sprite } from '../kit/language/index.ts';
import { layOut } from '../kit/language/layout.ts';
import { packSprite } from '../kit/language/project.ts';
import type { SavedBlock, SavedProject, SavedTarget } from '../kit/language/sb3.ts';
import { type Names, unusedName } from './names.ts';
import type { Copy } from './our-blocks.ts';
import { blocksIn, placeCode, readScript, removeBlocks } from './scripts.ts';

/** Writes our scripts and sprites into someone's project, without disturbing theirs. */
export class Editor {
  /** The costumes that the project has gained. */
  readonly files: Files = {};
  readonly #project: SavedProject;
  readonly #names: Names;
  readonly #takenIds: string[];
  #prefixCount = 0;

  constructor(project: SavedProject, names: Names) {
    this.#project = project;
    this.#names = names;
    this.#takenIds = project.targets.flatMap(({ blocks, comments }) =>
      Object.keys({ ...blocks, ...comments }),
    );
  }

  /** The new sprite is in front, so that the author's keep their layers. */
  addSprite(sprite: Sprite): SavedTarget {
    const { targets } = this.#project;
    const name = unusedName(sprite.name, (one) => targets.some((target) => target.name === one));
    const layer =
      1 + targets.reduce((most, { layerOrder }) => Math.max(most, layerOrder || 0), targets.length - 1);
    const target = packSprite({ ...sprite, name }, layOut([], ''), layer, this.files);
    targets.push(target);
    this.addScripts(target, sprite.columns);
    return target;
  }

  /** The sprite keeps its name, its place on the stage, and any costume that the author has drawn or repainted. */
  refill(target: SavedTarget, sprite: Sprite): void {
    const { targets } = this.#project;
    // The editor opens the first sprite whenever it loads the project, and is slow to open ours.
    if (targets[1] === target) targets.push(...targets.splice(1, 1));
    const { costumes } = packSprite(sprite, layOut([], ''), 0, this.files);
    const theirs = new Map(target.costumes.map((costume) => [costume.name, costume]));
    const extra = target.costumes.filter(({ name }) => !costumes.some((ours) => ours.name === name));
    target.costumes = [...costumes.map((ours) => theirs.get(ours.name) ?? ours), ...extra];
    this.addScripts(target, sprite.columns);
  }

  /** `labels` gives the label that one of our custom blocks has in this sprite, where that differs. */
  addScripts(target: SavedTarget, columns: Column[], labels = new Map<string, string>()): void {
    const code = this.#build(target, columns);
    for (const { mutation } of blocksIn(code)) {
      if (mutation?.proccode) mutation.proccode = labels.get(mutation.proccode) ?? mutation.proccode;
    }
    placeCode(target, code);
  }

  /** The hat stays, with its place, its comment and the ids by which calls know its inputs. */
  renewCopy({ of, target, script }: Copy): void {
    const code = this.#build(target, [{ heading: '', scripts: [of.script] }]);
    const hat = script.blocks[0] as SavedBlock;
    removeBlocks(target, readScript(target, hat.next as string).ids);
    hat.next = blocksIn(code)[0]?.next as string;
    const { ids, blocks } = readScript(code, hat.next);
    for (const [index, id] of ids.entries()) target.blocks[id] = blocks[index] as SavedBlock;
    (blocks[0] as SavedBlock).parent = script.ids[0] as string;
  }

  #build(target: SavedTarget, columns: Column[]): Code {
    let prefix: string;
    do prefix = `c${this.#prefixCount++}-`;
    while (this.#takenIds.some((id) => id.includes(prefix)));
    const code = layOut(columns, prefix);
    this.#names.bind(code, target);
    return code;
  }
}
