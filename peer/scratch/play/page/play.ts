// The page of `cloudpost play`.
import { OWN_CLOUD } from './cloud-link.ts';
import { find } from './dom.ts';
import { fitCards } from './fit-cards.ts';
import type { Faults, Order, Report, Seat } from './messages.ts';
import { PlayerCard } from './player-card.ts';
import { fetchProjectFiles, type ProjectFiles } from './project-files.ts';
import { TrafficPanel } from './traffic-panel.ts';

const NEWS_MS = 4000;

const { feedUrl, projectUrl = '' } = document.body.dataset;
const area = find('#players');
const news = find('#news');
const loss = find<HTMLInputElement>('#loss');
const delay = find<HTMLInputElement>('#delay');
const traffic = new TrafficPanel();
const feed = new WebSocket(`${OWN_CLOUD}${feedUrl}`);
const cards = new Set<PlayerCard>();
let savedFiles: Promise<ProjectFiles> | undefined;
let typist: PlayerCard | undefined;
let newsTimer = 0;

function order(message: Order): void {
  if (feed.readyState === WebSocket.OPEN) feed.send(JSON.stringify(message));
}

/** A problem stays up until other news replaces it. */
function tell(text: string, isProblem = false): void {
  news.textContent = text;
  news.classList.toggle('problem', isProblem);
  clearTimeout(newsTimer);
  if (!isProblem) newsTimer = window.setTimeout(() => news.replaceChildren(), NEWS_MS);
}

function showTypist(card: PlayerCard): void {
  typist = card;
  for (const each of cards) each.showKeyboard(each === card);
}

function addCard(seat: Seat): void {
  const card = new PlayerCard(seat, {
    projectFiles: () => (savedFiles ??= fetchProjectFiles(projectUrl)),
    onKeyboard: showTypist,
    onRemove: removeCard,
    onEntry: (entry) => traffic.add(entry),
  });
  cards.add(card);
  traffic.seatsByName.set(seat.name, seat.number);
  area.append(card.element);
  fitCards(area);
  showTypist(typist ?? card);
  card.load();
}

function removeCard(card: PlayerCard): void {
  cards.delete(card);
  card.element.remove();
  order({ type: 'remove', name: card.name });
  fitCards(area);
  if (typist === card) [typist] = cards;
  if (typist) typist.takeKeyboard();
  else find('#add').focus();
}

/** The old players go first, or they would fill the cloud again with variables that the project no longer has. */
function startOver(): void {
  for (const card of cards) card.unload();
  order({ type: 'empty' });
  traffic.clear();
  for (const card of cards) card.load();
}

function showFaults(faults: Faults): void {
  loss.value = `${Math.round(faults.loss * 100)}`;
  delay.value = `${faults.delayMs / 1000}`;
  find('#loss-value').textContent = `${loss.value}%`;
  find('#delay-value').textContent = `${delay.value} s`;
}

function handleReport(report: Report): void {
  switch (report.type) {
    case 'seat':
      addCard(report.seat);
      break;
    case 'full':
      tell('That is as many players as one browser can run.');
      break;
    case 'faults':
      showFaults(report.faults);
      break;
    case 'traffic':
      traffic.showVariables(report.variables);
      for (const entry of report.entries) traffic.add(entry);
      break;
    case 'saved':
      tell('You saved the project, so everyone starts over.');
      savedFiles = undefined;
      startOver();
      break;
    case 'unreadable':
      tell(`${report.problem} This is still the last version that worked.`, true);
      break;
  }
}

feed.onmessage = ({ data }) => handleReport(JSON.parse(data));
// The players stop too, or they would walk into the next run's room under the same names as its own.
feed.onclose = () => {
  area.replaceChildren();
  cards.clear();
  tell('cloudpost play has stopped. Start it again, then reload this page.', true);
};

find('#add').onclick = () => order({ type: 'add' });
find('#start-over').onclick = startOver;
find('#flag').onclick = () => {
  for (const card of cards) card.player?.greenFlag();
};
find('#stop').onclick = () => {
  for (const card of cards) card.player?.stop();
};
for (const slider of [loss, delay]) {
  slider.oninput = () => {
    const faults = { loss: loss.valueAsNumber / 100, delayMs: Math.round(delay.valueAsNumber * 1000) };
    showFaults(faults);
    order({ type: 'faults', faults });
  };
}

// After the mouse has used a control, the keys go back to the game. Someone who tabs about keeps their place.
addEventListener('pointerup', () =>
  setTimeout(() => getSelection()?.type !== 'Range' && typist?.takeKeyboard()),
);
new ResizeObserver(() => fitCards(area)).observe(area);
