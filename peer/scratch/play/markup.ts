import { escapeHtml } from '../../../common/reply.ts';

const ICONS = {
  flag: '<path d="M5 21V4"/><path d="M5 5c5-4 9 4 15 0v10c-6 4-10-4-15 0z" fill="#3ecb5b" stroke="#1d7a35"/>',
  stop: '<path d="M8.5 3h7L21 8.5v7L15.5 21h-7L3 15.5v-7z" fill="#f05252" stroke="#b42323"/>',
  again: '<path d="M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 3.5v5h-5"/>',
  add: '<path d="M12 5v14M5 12h14"/>',
  remove: '<path d="M6 6l12 12M18 6 6 18"/>',
  keyboard: '<rect x="2" y="6" width="20" height="13" rx="3"/><path d="M7 11h0M12 11h0M17 11h0M8 15h8"/>',
  offline: '<path d="M2.5 9.5a14 14 0 0 1 19 0M6.5 14a8 8 0 0 1 11 0M12 19h0M4 3l16 18"/>',
};

/** A narrow place hides the words, and leaves them for screen readers and the tooltip. */
function button(attribute: string, icon: keyof typeof ICONS, words: string, tooltip = words): string {
  return `<button ${attribute} title="${tooltip}"><svg viewBox="0 0 24 24" aria-hidden="true">${ICONS[icon]}</svg><span>${words}</span></button>`;
}

function slider(id: string, label: string, range: string, tooltip: string): string {
  return `<div class="slider" title="${tooltip}"><label for="${id}">${label}</label><input id="${id}" type="range" ${range} autocomplete="off"><b id="${id}-value"></b></div>`;
}

const FLAG_AND_STOP = `${button('id="flag" class="icon"', 'flag', 'Green flag')}${button('id="stop" class="icon"', 'stop', 'Stop')}`;

export function playMarkup(title: string, frameUrl: string): string {
  return `
<header>
  <h1>${escapeHtml(title)}</h1>
  ${FLAG_AND_STOP}
  ${button('id="start-over"', 'again', 'Start over', 'Empty the cloud, and reload every player')}
  ${button('id="add" class="main"', 'add', 'Add a player')}
  <div class="wifi" role="group" aria-label="Bad Wi-Fi">
    ${slider('loss', 'Loss', 'min="0" max="100" step="5"', 'How many cloud changes never arrive')}
    ${slider('delay', 'Delay', 'min="0" max="3" step="0.05"', 'How long a cloud change takes to arrive')}
  </div>
</header>
<p id="news" role="status"></p>
<main id="players"></main>
<aside>
  <div class="heading"><h2>Who wrote what</h2><button id="pause">Pause</button></div>
  <ol id="log" tabindex="0" aria-label="Writes, newest first"></ol>
  <div class="heading"><h2>In the cloud now</h2></div>
  <ul id="variables"></ul>
</aside>
<template id="card">
  <section class="card">
    <div class="bar">
      <h2></h2>
      ${button('class="keyboard"', 'keyboard', 'Keyboard', 'Give this player the keyboard and the sound')}
      ${button('class="reload"', 'again', 'Reload')}
      ${button('class="offline"', 'offline', 'Go offline')}
      ${button('class="remove icon"', 'remove', 'Remove')}
    </div>
    <div class="screen"><p class="note" role="status"></p></div>
  </section>
</template>
<template id="frame"><iframe src="${frameUrl}" tabindex="-1"></iframe></template>
<template id="line"><li><b class="user"></b> <span class="text"></span> <small class="count"></small></li></template>
<template id="variable"><li><span class="name"></span><code class="value"></code><b class="user"></b></li></template>`;
}

export function classroomMarkup(title: string): string {
  return `
<form hidden>
  <h1>${escapeHtml(title)}</h1>
  <label for="typed">What is your name?</label>
  <input id="typed" maxlength="40" autocomplete="off" autocapitalize="words" spellcheck="false" aria-describedby="advice">
  <p id="advice" role="status">A first name or a nickname is enough.</p>
  <button class="main">Play</button>
</form>
<div id="game" hidden>
  <header>
    ${FLAG_AND_STOP}
    <h1>${escapeHtml(title)}</h1>
    <b id="name"></b>
    <button id="rename">Change name</button>
  </header>
  <main class="screen"><div id="stage"></div><p id="note" class="note" role="status">Loading…</p></main>
</div>`;
}
