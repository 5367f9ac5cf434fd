export function find<Kind extends HTMLElement = HTMLElement>(
  selector: string,
  root: ParentNode = document,
): Kind {
  return root.querySelector(selector) as Kind;
}

export function copyOf(template: string): HTMLElement {
  return document.importNode(find('*', find<HTMLTemplateElement>(template).content), true);
}
