import { cap, command, hat, predicate, type Reporter, reporter, slot } from './blocks.ts';

export const setX = command('motion_setx', slot.number('X'));
export const setY = command('motion_sety', slot.number('Y'));
export const changeX = command('motion_changexby', slot.number('DX'));
export const changeY = command('motion_changeyby', slot.number('DY'));
export const turnRight = command('motion_turnright', slot.number('DEGREES'));
export const pointIn = command('motion_pointindirection', slot.angle('DIRECTION'));
export const goToSprite = command('motion_goto', slot.menu('TO', 'motion_goto_menu'));
export const xPosition = reporter('motion_xposition')();
export const yPosition = reporter('motion_yposition')();
export const direction = reporter('motion_direction')();

export const show = command('looks_show');
export const hide = command('looks_hide');
export const nextCostume = command('looks_nextcostume');
export const setSize = command('looks_setsizeto', slot.number('SIZE'));
export const size = reporter('looks_size')();

const EFFECT = slot.field<'COLOR' | 'BRIGHTNESS' | 'GHOST'>('EFFECT');
export const setEffect = command('looks_seteffectto', EFFECT, slot.number('VALUE'));
export const changeEffect = command('looks_changeeffectby', EFFECT, slot.number('CHANGE'));

export const startSound = command('sound_play', slot.menu('SOUND_MENU', 'sound_sounds_menu'));

export const whenCloned = hat('control_start_as_clone');
export const deleteClone = cap('control_delete_this_clone');

export const whenKeyPressed = hat('event_whenkeypressed', slot.field('KEY_OPTION'));
export const isPressed = predicate('sensing_keypressed', slot.menu('KEY_OPTION', 'sensing_keyoptions'));
export const isMouseDown = predicate('sensing_mousedown')();
export const mouseX = reporter('sensing_mousex')();
export const mouseY = reporter('sensing_mousey')();
export const distanceTo = reporter(
  'sensing_distanceto',
  slot.menu('DISTANCETOMENU', 'sensing_distancetomenu'),
);

/** Broadcasts the message that a reporter names. The menu under the reporter shows `usual`. */
export const broadcastNamed = command('event_broadcast', (block, [name, usual]: [Reporter, string]) => {
  slot.message('BROADCAST_INPUT')(block, usual);
  block.inputs.BROADCAST_INPUT?.blocks.push(name());
});
