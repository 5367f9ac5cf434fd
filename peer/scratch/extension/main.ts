import { type Block, blockGroups, DEFAULTS, MENUS } from './blocks.ts';
import { MOTION_DEFAULTS } from './motion.ts';
import { EXTENSION_ID, Player } from './player.ts';
import type { Thread, TurboWarp, Value } from './turbowarp.ts';

declare const Scratch: TurboWarp;

function describeInput(name: string): object {
  if (name in MENUS) return { type: 'string', menu: name };
  const defaultValue = DEFAULTS[name as keyof typeof DEFAULTS];
  return { type: name === 'NUMBER' || name in MOTION_DEFAULTS ? 'number' : 'string', defaultValue };
}

function describeBlock([opcode, { type, text }]: [string, Block]): object {
  const names = text.match(/(?<=\[)\w+/g) ?? [];
  const inputs = Object.fromEntries(names.map((name) => [name, describeInput(name)]));
  return { opcode, blockType: type, text, arguments: inputs, isEdgeActivated: false };
}

function methodOf({ run }: Block) {
  return (values: Record<string, Value>, { thread }: { thread: Thread }) => {
    const inputs = Object.entries(values).map(([name, value]) => [name, String(value)]);
    return run?.(Object.fromEntries(inputs), thread);
  };
}

if (!Scratch.extensions.unsandboxed) {
  throw new Error('Cloudpost cannot run in the sandbox. Load it again, with "Run without sandbox" ticked.');
}

const groups = blockGroups(new Player(Scratch)).map((group) => Object.entries(group));

Scratch.extensions.register({
  ...Object.fromEntries(groups.flat().map(([opcode, block]) => [opcode, methodOf(block)])),
  getInfo: () => ({
    id: EXTENSION_ID,
    name: 'Cloudpost',
    color1: '#2f7fb8',
    color2: '#2a72a6',
    color3: '#266693',
    blocks: groups.flatMap((group) => ['---', ...group.map(describeBlock)]).slice(1),
    menus: Object.fromEntries(Object.entries(MENUS).map(([name, items]) => [name, { items: [...items] }])),
  }),
});
