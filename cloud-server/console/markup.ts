import { FAULT_MAXIMUMS } from '../core/faults.ts';
import { FAULT_HELP } from '../flags.ts';
import type { FaultName } from './report.ts';

const LABELS: Record<FaultName, string> = {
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

const faultControls = (Object.keys(LABELS) as FaultName[]).map((name) => {
  const [unit, max] = name.endsWith('Ms') ? ['ms', FAULT_MAXIMUMS[name]] : ['%', 100];
  return `<div title="${FAULT_HELP[name]}">
    <label for="${name}">${LABELS[name]}</label>
    <input id="${name}" name="${name}" type="number" data-unit="${unit}" min="0" max="${max}" step="any" required
      autocomplete="off" enterkeyhint="done" aria-describedby="${name}-unit ${name}-help ${name}-note">
    <span id="${name}-unit" class="dim">${unit}</span>
    <small id="${name}-help" class="help">${FAULT_HELP[name]}</small>
    <small id="${name}-note" class="note"></small>
  </div>`;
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
  <p id="status" role="status">Connecting</p>
  <p id="totals"></p>
  <button id="pause" hidden>Pause</button>
  <nav id="tabs" aria-label="Panels" hidden>
    <button name="rooms">Rooms</button>
    <button name="players">Players</button>
    <button name="variables">Variables</button>
    <button name="refused">Refused<b id="refusals-badge"></b></button>
    <button name="faults">Faults<b id="faults-badge"></b></button>
  </nav>
</header>
<p id="notice" role="alert"></p>
<main><fieldset id="console" hidden>
  <div id="server-column">
    <section data-tabs="rooms">
      <h2>Rooms</h2>
      <input id="search" type="search" placeholder="Find a room" aria-label="Find a room" maxlength="999"
        autocomplete="off" autocapitalize="off">
      <div id="pager">
        <small id="room-count"></small>
        <button id="previous" aria-label="Previous rooms">‹</button>
        <button id="next" aria-label="Next rooms">›</button>
      </div>
      <nav id="rooms" tabindex="-1" aria-label="Rooms"></nav>
    </section>
    <section data-tabs="faults">
      <h2>Faults <small>in every room</small></h2>
      <button id="clear-faults">Turn faults off</button>
      <div id="faults">${faultControls.join('')}</div>
    </section>
    <section data-tabs="faults">
      <h2>Cut on purpose <small id="cuts-kept"></small></h2>
      <div id="cuts" class="rows" data-empty="Nobody has been dropped or stalled."></div>
    </section>
  </div>
  <section id="welcome" data-tabs="players variables">
    <h2>Waiting for a game</h2>
    <p>Connect one to <code id="address"></code>, and its room will open here. Stored rooms are under Rooms.</p>
  </section>
  <section id="room-bar" class="bar of-room" data-tabs="players variables">
    <h2><small>Room</small> <bdi id="room-id"></bdi></h2>
    <button id="clear">Clear room</button>
  </section>
  <section id="player-column" class="of-room" data-tabs="players">
    <div class="bar">
      <h2>Players <small id="player-count"></small></h2>
      <button id="tidy" title="Sort by name, and hide those who have left">Tidy list</button>
    </div>
    <small class="legend">The last 10 s of writes, coloured by variable</small>
    <div id="players" class="rows" tabindex="-1" data-empty="Nobody is connected."></div>
  </section>
  <div id="value-column">
    <section class="of-room" data-tabs="variables">
      <h2>Variables <small id="variable-count"></small></h2>
      <div id="variables" class="rows" tabindex="-1"></div>
    </section>
    <section data-tabs="refused">
      <h2>Refused <small>in every room <span id="forgotten"></span></small></h2>
      <div id="refusals" class="rows" tabindex="0" role="group" aria-label="Refused" data-empty="Nothing has been refused."></div>
    </section>
    <section class="of-room" data-tabs="variables">
      <h2>Latest writes <small id="writes-note"></small></h2>
      <div id="writes" class="rows" tabindex="-1" data-empty="None since you opened this room."></div>
    </section>
  </div>
</fieldset></main>
<dialog id="confirm" aria-labelledby="confirm-question" aria-describedby="confirm-effect">
  <h2 id="confirm-question"><span id="confirm-action"></span> “<bdi id="confirm-target"></bdi>”?</h2>
  <p id="confirm-effect"></p>
  <div><button id="confirm-no" autofocus>Cancel</button><button id="confirm-yes"></button></div>
</dialog>
<template id="room-row"><button><bdi class="id"></bdi><span class="use"></span></button></template>
<template id="player-row">
  <div><b class="who"></b><small class="where"></small><canvas></canvas><small class="rate"></small><button class="drop">Drop</button></div>
</template>
<template id="value-row">
  <div class="value-row"><bdi class="name"></bdi><small class="about"></small><button class="value" aria-expanded="false"></button></div>
</template>
<template id="refusal-row">
  <div class="refusal-row"><b class="who"></b><small class="when"></small><span class="reason"></span><small class="where"></small></div>
</template>
</html>
`;
