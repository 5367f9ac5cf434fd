import { fromTemplate } from './dom.ts';

const STEP_BY_KEY: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity };

/** Makes a list one stop for Tab, with the arrow keys moving between its buttons. */
function roveFocus(list: HTMLElement): (stop?: Element | null) => void {
  const buttons = list.getElementsByTagName('button');
  const setStop = (stop: Element | null = list.querySelector('[tabindex="0"]')) => {
    for (const button of buttons) button.tabIndex = button === (stop ?? buttons[0]) ? 0 : -1;
  };
  list.addEventListener('focusin', ({ target }) => target !== list && setStop(target as Element));
  list.addEventListener('keydown', (event) => {
    const step = STEP_BY_KEY[event.key];
    const place = [...buttons].indexOf(event.target as HTMLButtonElement);
    if (step === undefined || place === -1) return;
    event.preventDefault();
    buttons[Math.max(0, Math.min(buttons.length - 1, place + step))]?.focus();
  });
  return setStop;
}

/** Shows a list, and keeps each item's row from one report to the next, so that clicks and focus are not lost. */
export function listView<Item>(
  list: HTMLElement,
  templateId: string,
  keyOf: (item: Item) => unknown,
  update: (row: HTMLElement, item: Item) => void,
): (items: readonly Item[]) => void {
  const keepOneStop = roveFocus(list);
  let rows = new Map<unknown, HTMLElement>();
  return (items) => {
    const focused = list.querySelector<HTMLElement>(':focus');
    const wanted = new Map(items.map(keyOf).map((key) => [key, rows.get(key) ?? fromTemplate(templateId)]));
    for (const [key, row] of rows) if (!wanted.has(key)) row.remove();
    rows = wanted;
    let next = list.firstElementChild;
    for (const item of items) {
      const row = wanted.get(keyOf(item)) as HTMLElement;
      if (row === next) next = row.nextElementSibling;
      else list.insertBefore(row, next);
      update(row, item);
    }
    keepOneStop();
    // A row loses the focus when it is moved, as well as when it is removed.
    if (focused && focused !== document.activeElement)
      (focused.isConnected ? focused : (list.querySelector('button') ?? list)).focus({ preventScroll: true });
  };
}
