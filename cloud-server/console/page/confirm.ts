import { byId, setText } from './dom.ts';

export interface Question {
  /** The verb, which is also the button's label. */
  action: string;
  /** Whom or what it will be done to. */
  target: string;
  effect: string;
}

const dialog = byId<HTMLDialogElement>('confirm');

/** The browser's own `confirm` would stop the page, which would then take its link for dead. */
export function confirmThen({ action, target, effect }: Question, act: () => void): void {
  for (const id of ['confirm-action', 'confirm-yes']) setText(byId(id), action);
  setText(byId('confirm-target'), target);
  setText(byId('confirm-effect'), effect);
  byId('confirm-no').onclick = withdrawQuestion;
  byId('confirm-yes').onclick = () => {
    dialog.close();
    act();
  };
  dialog.showModal();
}

export function withdrawQuestion(): void {
  dialog.close();
}
