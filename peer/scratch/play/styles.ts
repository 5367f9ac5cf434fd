import { PLAYERS } from './players.ts';

const SEAT_COLOURS = PLAYERS.map(({ colour }, number) => `[data-seat="${number}"] { --seat: ${colour}; }`);

const SHARED = `
:root { --ink: #23204a; --soft: #625f85; --line: #dcd9f0; --paper: #f3f2fc; --accent: #5b47e0; --bad: #b42323; }
[hidden] { display: none !important; }
body { margin: 0; height: 100vh; height: 100dvh; }
body.play, body.classroom {
  background: var(--paper); color: var(--ink);
  font: 15px/1.35 ui-rounded, "Segoe UI", system-ui, sans-serif;
}
h1, h2, p { margin: 0; }
h1, h2 { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
header {
  display: flex; align-items: center; gap: 8px; padding: 8px 14px;
  background: white; border-bottom: 1px solid var(--line);
}
header h1 { font-size: 20px; }
:where(header, aside, form, .bar) button {
  display: inline-flex; flex: none; align-items: center; justify-content: center; gap: 6px; position: relative;
  min-width: 38px; height: 38px; padding: 0 12px; border: 2px solid var(--line); border-radius: 12px;
  background: white; color: var(--ink); font: inherit; font-weight: 600; cursor: pointer;
}
:where(header, aside, form) button:hover { border-color: var(--accent); }
button.main { background: var(--accent); border-color: var(--accent); color: white; }
button.icon { padding: 0; }
button.icon span { position: absolute; width: 1px; overflow: hidden; opacity: 0; }
button svg {
  width: 20px; height: 20px; fill: none; stroke: currentColor;
  stroke-width: 2.2; stroke-linecap: round; stroke-linejoin: round;
}
:where(header, aside, form, .bar) :focus-visible { outline: 3px solid #ffb400; outline-offset: 1px; }
.screen { position: relative; }
.note { position: absolute; inset: 0; display: grid; place-items: center; padding: 16px; background: var(--paper); color: var(--soft); text-align: center; overflow-wrap: anywhere; }
[data-state="online"] .note { display: none; }
[data-state="broken"] .note { color: var(--bad); }
[data-state="offline"] .note {
  inset: 10px auto auto 50%; width: max-content; max-width: 80%; padding: 6px 16px; transform: translateX(-50%);
  border-radius: 18px; background: var(--bad); color: white; font-weight: 700; pointer-events: none;
}
body.frame { overflow: hidden; }`;

const PLAY = `
body.play { display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) 320px; }
.play header { grid-column: 1 / -1; flex-wrap: wrap; }
.play header h1 { max-width: 24vw; margin-right: 10px; }
.wifi { display: flex; flex-wrap: wrap; gap: 4px 18px; margin-left: auto; }
.slider { display: flex; align-items: center; gap: 8px; font-weight: 600; }
.slider input { width: 120px; accent-color: var(--accent); }
.slider b { min-width: 3.4em; color: var(--accent); font-variant-numeric: tabular-nums; }
#news {
  position: fixed; z-index: 1; bottom: 18px; left: 50%; transform: translateX(-50%); pointer-events: none;
  border-radius: 14px; background: var(--ink); color: white; font-weight: 600; overflow-wrap: anywhere;
}
#news:not(:empty) { padding: 12px 20px; }
#news.problem { background: var(--bad); }
#players { display: flex; flex-wrap: wrap; place-content: safe center; gap: 12px; padding: 12px; overflow-y: auto; }
#players:empty::before { content: "Nobody is playing."; color: var(--soft); }
.card {
  container-type: inline-size; box-sizing: border-box; width: var(--card-width); overflow: hidden;
  border: 3px solid var(--line); border-radius: 14px; background: white;
}
.card.has-keyboard { border-color: var(--seat); box-shadow: 0 4px 18px #23204a40; }
.bar { display: flex; align-items: center; gap: 2px; height: 40px; padding: 0 4px 0 10px; color: var(--seat); }
.bar h2 { flex: 1; font-size: 17px; }
.bar button { min-width: 32px; height: 32px; gap: 4px; border: 0; border-radius: 9px; background: none; font-size: 13px; }
.bar button:not(.icon) { padding: 0 6px; }
.bar button:hover { background: #23204a1f; }
.has-keyboard .bar { background: var(--seat); color: white; }
.has-keyboard .bar button { color: white; }
.has-keyboard .bar .keyboard { background: white; color: var(--seat); }
.card .bar .is-on { background: var(--bad); color: white; }
@container (max-width: 435px) { .bar :is(.reload, .offline) span { position: absolute; width: 1px; overflow: hidden; opacity: 0; } }
@container (max-width: 300px) { .bar .keyboard span { position: absolute; width: 1px; overflow: hidden; opacity: 0; } }
.card .screen { aspect-ratio: 4 / 3; }
.card iframe { position: absolute; width: 100%; height: 100%; border: 0; }
aside { display: flex; flex-direction: column; background: white; border-left: 1px solid var(--line); font-size: 13px; }
.heading { display: flex; flex: none; align-items: center; justify-content: space-between; height: 44px; padding: 0 12px; }
.heading h2 { font-size: 16px; }
.heading button { height: 30px; }
aside :is(ol, ul) { margin: 0; padding: 0 12px 10px; list-style: none; }
aside :is(ol, ul):empty::before { content: "Nothing yet."; color: var(--soft); }
#log { flex: 1; overflow-y: auto; border-bottom: 1px solid var(--line); outline-offset: -3px; }
#log li { padding: 4px 0; overflow-wrap: anywhere; }
#log .problem { color: var(--bad); }
.count { color: var(--soft); }
.user { padding: 1px 8px; border-radius: 9px; background: var(--seat, var(--soft)); color: white; }
#variables { max-height: 45%; overflow-y: auto; }
#variables li { display: grid; grid-template-columns: 7.5em 1fr auto; gap: 8px; align-items: center; padding: 2px 0; }
#variables li > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
#variables .user { width: 3.6em; text-align: center; }
.value { color: var(--soft); }
@media (max-width: 820px) {
  body.play { grid-template: auto 85vh 70vh / minmax(0, 1fr); }
  .play header h1 { max-width: 100%; }
  .wifi { margin-left: 0; }
}`;

const CLASSROOM = `
body.classroom { display: grid; grid-template: minmax(0, 1fr) / minmax(0, 1fr); }
.classroom > form {
  display: grid; gap: 14px; place-self: center; width: min(360px, 100vw - 80px); padding: 28px;
  border-radius: 22px; background: white; box-shadow: 0 8px 30px #23204a22; text-align: center;
}
.classroom > form h1 { color: var(--accent); font-size: 30px; }
.classroom > form label { font-size: 19px; font-weight: 600; }
.classroom > form button { height: 50px; font-size: 20px; }
#typed { min-width: 0; padding: 10px; border: 2px solid var(--line); border-radius: 12px; font: inherit; font-size: 22px; text-align: center; }
#advice { color: var(--soft); }
#game { display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr); }
#game h1 { flex: 1; }
#name { overflow: hidden; text-overflow: ellipsis; }
#game .screen { background: var(--ink); }
#stage { position: absolute; inset: 0; }`;

export const STYLES = [SHARED, ...SEAT_COLOURS, PLAY, CLASSROOM].join('\n');
