import { type Body, cap, command, newBlock, place, type Reporter, slot } from './blocks.ts';

const CONDITION = slot.condition('CONDITION');
const SUBSTACK = slot.body('SUBSTACK');
const ifThen = command('control_if', CONDITION, SUBSTACK);
const ifElse = command('control_if_else', CONDITION, SUBSTACK, slot.body('SUBSTACK2'));

export function when(condition: Reporter, then: Body, otherwise?: Body): void {
  if (otherwise) ifElse(condition, then, otherwise);
  else ifThen(condition, then);
}

export function stop(): void {
  place(
    newBlock('control_stop', 'cap', {
      fields: { STOP_OPTION: ['this script', null] },
      mutation: { hasnext: 'false' },
    }),
  );
}

/** Ends the custom block early, after `last`, if the condition holds. */
export function stopIf(condition: Reporter, last?: Body): void {
  when(condition, () => {
    last?.();
    stop();
  });
}

export const repeat = command('control_repeat', slot.whole('TIMES'), SUBSTACK);
export const until = command('control_repeat_until', CONDITION, SUBSTACK);
export const forever = cap('control_forever', SUBSTACK);
export const wait = command('control_wait', slot.positive('DURATION'));
export const resetTimer = command('sensing_resettimer');
export const waitUntil = command('control_wait_until', CONDITION);
export const broadcast = command('event_broadcast', slot.message('BROADCAST_INPUT'));
export const broadcastAndWait = command('event_broadcastandwait', slot.message('BROADCAST_INPUT'));
export const say = command('looks_say', slot.text('MESSAGE'));
export const ask = command('sensing_askandwait', slot.text('QUESTION'));
export const wear = command('looks_switchcostumeto', slot.menu('COSTUME', 'looks_costume'));
export const goTo = command('motion_gotoxy', slot.number('X'), slot.number('Y'));

const clone = command('control_create_clone_of', slot.menu('CLONE_OPTION', 'control_create_clone_of_menu'));
export const cloneMyself = (): void => clone('_myself_');
