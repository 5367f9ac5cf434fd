import { command, reporter, slot } from '../kit/language/blocks.ts';
import {
  below,
  type Column,
  cloneMyself,
  equals,
  forever,
  goTo,
  plus,
  variable,
  wear,
  when,
  whenFlagClicked,
} from '../kit/language/index.ts';
import type { SavedTarget } from '../kit/language/sb3.ts';
import { hide, pointIn, setEffect, setSize, show, whenCloned } from '../kit/language/stage.ts';
import { sharePosition, userCostume, userDirection, userX, userY } from '../kit/sprite/motion/public.ts';
import { copiedBlocks, users } from '../kit/sprite/public.ts';
import { blocksIn } from './scripts.ts';

const GHOST = 25;

const goToLayer = command('looks_gotofrontback', slot.field('FRONT_BACK'));
const goLayers = command(
  'looks_goforwardbackwardlayers',
  slot.field('FORWARD_BACKWARD'),
  slot.integer('NUM'),
);
const propertyOf = reporter(
  'sensing_of',
  slot.field('PROPERTY'),
  slot.menu('OBJECT', 'sensing_of_object_menu'),
);

const row = variable('row');

/**
 * The others are clones of a new sprite. Clones of the player's own would run its scripts, obey its keys and
 * broadcasts, and count as the player whenever another sprite asks whether it is touching them.
 */
export function othersColumns({ name, layerOrder = 1 }: SavedTarget): Column[] {
  const mine = (property: string) => propertyOf(property, name);
  const share = whenFlagClicked(
    `Tell everyone where ${name} is, and make a clone for each row of "users".`,
    () => {
      hide();
      goToLayer('back');
      if (layerOrder > 1) goLayers('forward', layerOrder - 1);
      row.set(0);
      forever(() => {
        sharePosition(mine('x position'), mine('y position'), mine('direction'), mine('costume #'));
        when(below(row, users.length), () => {
          row.change(1);
          cloneMyself();
        });
      });
    },
  );
  const draw = whenCloned(
    'Each clone draws the player in its row. To show names, say item (row) of "users".',
    () => {
      setEffect('GHOST', GHOST);
      forever(() =>
        when(equals(userX.item(row), ''), hide, () => {
          goTo(userX.item(row), userY.item(row));
          pointIn(userDirection.item(row));
          // Adding 0 makes it a number, so that it is not taken for a costume's name.
          wear(plus(userCostume.item(row), 0));
          setSize(mine('size'));
          show();
        }),
      );
    },
  );
  const heading = `THE OTHER PLAYERS\nThis sprite needs the same costumes as ${name}, in the same order.`;
  return [{ heading, scripts: [share, draw] }, copiedBlocks(sharePosition)];
}

/** Only the entries are copied: both sprites use the same files. */
export function looksOf(player: SavedTarget): Partial<SavedTarget> {
  const setter = blocksIn(player).find(({ opcode }) => opcode === 'motion_setrotationstyle');
  const rotationStyle = setter?.fields?.STYLE?.[0] ?? player.rotationStyle ?? 'all around';
  return { costumes: structuredClone(player.costumes), currentCostume: 0, rotationStyle };
}
