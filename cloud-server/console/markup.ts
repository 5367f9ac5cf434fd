import { FAULT_MAXIMUMS } from '../core/faults.ts';
import { FAULT_HELP } from '../flags.ts';

const LABELS = {
  delayMs: 'Delay',
  jitterMs: 'Jitter',
  loss: 'Loss',
  repeat: 'Repeats',
  damage: 'Damage',
  reorder: 'Reordering',
  drop: 'Dropped sockets',
  stall: 'Stalled sockets',
  missingSnapshot: 'Missing snapshots',
};

const faultControls = (Object.keys(LABELS) as (keyof typeof LABELS)[]).map((name) => {
  const [unit, max] = name.endsWith('Ms') ? ['ms', FAULT_MAXIMUMS[name]] : ['%', 100];
  return `<label title="${FAULT_HELP[name]}"><span>${LABELS[name]}</span>
    <input type="number" name="${name}" data-unit="${unit}" min="0" max="${max}" step="any" required><i>${unit}</i></label>`;
});

/** Fixed text only. Whatever clients wrote is added by the page's script, as text nodes. */
export const MARKUP = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>cloudpost console</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/console/styles.css">
<script type="module" src="/console/main.js"></script>
<header>
  <h1>☁ cloudpost</h1>
  <p id="totals"></p>
  <button id="pause" aria-pressed="false" hidden>Pause</button>
</header>
<p id="notice" role="alert" hidden></p>
<div id="console" hidden>
  <aside>
    <section>
      <h2>Rooms</h2>
      <input id="search" type="search" placeholder="Find a room" aria-label="Find a room">
      <nav id="rooms" data-empty="No rooms."></nav>
    </section>
    <section>
      <h2>Faults <small>in every room</small></h2>
      <div id="faults">${faultControls.join('')}</div>
      <button id="heal">Turn faults off</button>
    </section>
  </aside>
  <main>
    <section id="welcome"><h2>Waiting for a game</h2><p>Connect one to <code id="address"></code>, and its room will appear here.</p></section>
    <div id="room" hidden>
      <section>
        <h2>Room <bdi id="room-id"></bdi> <small>writes of the last 10 seconds, coloured by variable</small></h2>
        <div id="clients" class="rows" data-empty="Nobody is connected."></div>
      </section>
      <section>
        <h2>Variables <small id="variable-count"></small><button id="clear">Clear room</button></h2>
        <div id="variables" class="rows" data-empty="Nothing has been written."></div>
      </section>
    </div>
    <section>
      <h2>Refused <small>in every room</small></h2>
      <div id="refusals" class="rows" data-empty="Nothing has been refused."></div>
    </section>
    <section id="history" hidden>
      <h2>Latest writes <small id="skipped"></small></h2>
      <div id="writes" class="rows" data-empty="None since you opened this room."></div>
    </section>
  </main>
</div>
</html>
`;
