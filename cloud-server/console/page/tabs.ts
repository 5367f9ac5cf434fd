import { readAddress, writeAddress } from './address.ts';
import { byId } from './dom.ts';

const tabs = [...byId('tabs').querySelectorAll('button')];

function select(name: string): void {
  document.body.dataset.tab = name;
  for (const tab of tabs) tab.ariaPressed = `${tab.name === name}`;
}

/** Only a narrow screen has tabs. A wide one shows every panel, and is left as it is. */
export function openTab(name: string): void {
  if (byId('tabs').offsetParent === null) return;
  select(name);
  writeAddress('tab', name);
  tabs.find((tab) => tab.name === name)?.focus();
  scrollTo(0, 0);
}

for (const tab of tabs) tab.onclick = () => openTab(tab.name);
select(tabs.find(({ name }) => name === readAddress('tab'))?.name ?? 'players');
