export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Leaves unchanged text alone, so that a selection in it survives. */
export function setText(node: Element, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** A copy of the one element in a `<template>`. */
export function fromTemplate(id: string): HTMLElement {
  return byId<HTMLTemplateElement>(id).content.firstElementChild?.cloneNode(true) as HTMLElement;
}

export function part<Kind extends HTMLElement = HTMLElement>(row: HTMLElement, className: string): Kind {
  return row.querySelector(`.${className}`) as Kind;
}

/** Sets the text of each part of a row, by its class. */
export function fillRow(row: HTMLElement, texts: Record<string, string>): void {
  for (const [className, text] of Object.entries(texts)) setText(part(row, className), text);
}

/** Unlike `disabled`, this lets a button keep the focus when an update takes its action away. */
export function setAction(button: HTMLElement, action: (() => void) | undefined): void {
  button.ariaDisabled = `${!action}`;
  button.onclick = action ?? null;
}

/** After a tap, a touch screen counts as hovering until the next one, so only a mouse is asked. */
export function isPointedAt(element: HTMLElement): boolean {
  return element.matches(':hover') && matchMedia('(hover: hover)').matches;
}
