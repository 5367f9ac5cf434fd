const BASE = `
:root { color-scheme: light dark; --page: #f3f5f9; --card: #fff; --line: #dde2ea; --text: #1b2330; --dim: #5d6878; --accent: #2463d6; --good: #17753c; --warn: #955b00; --bad: #c22b2b; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161d; --card: #1b212b; --line: #2e3745; --text: #e4e9f1; --dim: #97a3b4; --accent: #7aabff; --good: #62d18d; --warn: #f0b755; --bad: #ff8585; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding: 120px 0; }
body { margin: 0; padding-bottom: 140px; background: var(--page); color: var(--text); font: 14px/1.4 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
h1 { margin: 0; font-size: 18px; white-space: nowrap; }
h2 { margin: 0 0 8px; font-size: 16px; }
b { font-weight: 600; }
small { font-size: 13px; }
small, .dim, #totals, [data-empty]:empty::before { color: var(--dim); font-weight: normal; }
[data-empty]:empty::before { content: attr(data-empty); }
code { overflow-wrap: anywhere; }
button, input { padding: 4px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--page); color: inherit; font: inherit; }
button { cursor: pointer; white-space: nowrap; }
button:disabled, button[aria-disabled=true] { opacity: .45; cursor: default; }
@media (hover: hover) { button:enabled:not([aria-disabled=true]):hover { border-color: var(--accent); } }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
input:invalid { border-color: var(--bad); outline-color: var(--bad); }
section { min-width: 0; margin-bottom: 12px; padding: 12px 14px; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
.bar { display: flex; gap: 12px; align-items: center; justify-content: space-between; }
.bar h2 { min-width: 0; margin: 0; }
.bar h2, .who, .where, .name, .about, .value, .id, #totals { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; unicode-bidi: isolate; }
.rows > div { display: grid; gap: 0 10px; align-items: baseline; padding: 5px 0; border-top: 1px solid var(--line); }
body:not(.has-room) .of-room, .has-room #welcome { display: none; }
`;

/** The notice floats, so that it is always in sight and moves nothing when it comes. */
const FRAME = `
header { position: sticky; top: 0; z-index: 1; display: flex; gap: 0 12px; align-items: center; padding: 8px 16px; background: var(--card); border-bottom: 1px solid var(--line); }
header p { margin: 0; }
#status { color: var(--dim); font-weight: 600; white-space: nowrap; }
#status::before { content: "● "; }
[data-state=Live] #status { color: var(--good); }
[data-state=Paused] #status { color: var(--warn); }
[data-state=Offline] #status { color: var(--bad); }
#pause { min-width: 84px; margin-left: auto; }
#notice { position: fixed; z-index: 2; inset: auto 12px 12px; max-width: 680px; margin: auto; padding: 12px 16px; border-radius: 8px; background: var(--bad); color: var(--card); font-size: 15px; font-weight: 600; overflow-wrap: anywhere; box-shadow: 0 4px 16px #0005; }
#notice:empty { padding: 0; }
#console { min-width: 0; margin: 0; padding: 0; border: 0; }
#console:disabled, [data-state=Offline] #totals { filter: grayscale(1); opacity: .55; }
dialog { width: min(420px, 100% - 24px); max-width: none; padding: 20px; border: 1px solid var(--line); border-radius: 12px; background: var(--card); color: inherit; overflow-wrap: anywhere; }
dialog::backdrop { background: #0008; }
dialog h2 { font-size: 18px; }
dialog div { display: flex; gap: 12px; }
dialog button { flex: 1; min-height: 44px; }
#confirm-yes { border: 0; background: var(--bad); color: var(--card); font-weight: 600; outline-offset: 2px; }
`;

const PANELS = `
#search, #clear-faults { width: 100%; }
#pager { display: flex; gap: 6px; align-items: center; margin: 6px 0; }
#pager small { flex: 1; }
#pager button { min-width: 36px; }
#rooms button { display: flex; gap: 8px; align-items: center; justify-content: space-between; width: 100%; margin-bottom: 4px; text-align: start; }
#rooms .use { flex: none; color: var(--dim); }
#rooms [aria-pressed=true], #rooms [aria-pressed=true] .use { background: var(--accent); color: var(--card); }
#rooms [aria-pressed=true]:focus-visible { outline-color: var(--card); outline-offset: -4px; }
#clear-faults { margin-bottom: 4px; }
#faults > div { display: grid; grid-template-columns: minmax(0, 1fr) 88px 22px; gap: 0 6px; align-items: center; margin-top: 4px; }
#faults .on label { color: var(--bad); font-weight: 600; }
#faults .note { grid-column: 1 / -1; color: var(--warn); }
#room-id { font-size: 18px; }
.legend { display: block; margin: 4px 0 6px; }
#player-column { container-type: inline-size; }
#players > div { grid-template: "who where where drop" "strip strip rate drop" / minmax(0, max-content) minmax(0, 1fr) 40px auto; gap: 0 8px; align-items: center; }
@container (min-width: 600px) {
  #players > div { grid-template: "who strip rate drop" "where strip rate drop" / 240px minmax(0, 1fr) 40px auto; padding: 2px 0; line-height: 1.25; }
}
#players .who { grid-area: who; }
#players .where { grid-area: where; }
canvas { grid-area: strip; width: 100%; height: 14px; border-radius: 3px; background: var(--page); }
.rate { grid-area: rate; text-align: right; }
.drop { grid-area: drop; }
.gone .who { color: var(--dim); font-weight: normal; font-style: italic; }
.gone .drop:not(:focus-visible) { opacity: 0; }
.value-row { grid-template-columns: fit-content(60%) minmax(0, 1fr); }
.name::before { content: ""; display: inline-block; width: 9px; height: 9px; margin-right: 7px; border-radius: 2px; background: var(--colour); }
.about { text-align: right; }
.value { grid-column: 1 / -1; min-height: 22px; padding: 0 0 0 16px; border: 0; background: none; font: 13px/1.4 ui-monospace, monospace; text-align: left; user-select: text; }
.value[aria-expanded=true], .value-row:has([aria-expanded=true]) > * { white-space: normal; overflow-wrap: anywhere; }
.refusal-row { grid-template-columns: minmax(0, 1fr) auto; }
.reason, .refusal-row .where { grid-column: 1 / -1; overflow-wrap: anywhere; }
#refusals .reason { color: var(--bad); }
`;

/** Every panel at once. Whatever is above a control has a fixed height, so that the control stays put. */
const WIDE = `
@media (min-width: 1000px) {
  #tabs, .help { display: none; }
  #console { display: grid; grid-template: auto 1fr / 290px minmax(0, 1fr) minmax(0, 1fr); gap: 0 12px; align-items: start; padding: 12px 16px; }
  #server-column { grid-row: 1 / 3; }
  #room-bar, #welcome, body:not(.has-room) #value-column { grid-column: 2 / 4; }
  #rooms { height: 252px; overflow-y: auto; }
  #variables { max-height: 540px; overflow-y: auto; }
  #refusals, #writes { max-height: 340px; overflow-y: auto; }
}
`;

const TABS = ['rooms', 'players', 'variables', 'refused', 'faults'];

/** One panel at a time, with controls big enough for a finger. Under 16px, a phone zooms in on a field. */
const NARROW = `
@media not all and (min-width: 1000px) {
  ${TABS.map((tab) => `[data-tab=${tab}] [data-tabs]:not([data-tabs~=${tab}])`).join(', ')}, #totals { display: none; }
  body { font-size: 15px; }
  button, input { min-height: 44px; }
  input { font-size: 16px; }
  header { flex-wrap: wrap; padding: 6px 12px 0; }
  h1 { flex: none; font-size: 16px; }
  #status { flex: 1 1 0; min-width: 0; }
  #pause { min-height: 36px; margin-bottom: 4px; }
  #tabs { display: flex; flex: 1 0 100%; margin: 0 -12px; }
  #tabs button { position: relative; flex: auto; padding: 0 2px; border: 0; border-bottom: 3px solid transparent; border-radius: 0; background: none; font-size: 14px; }
  #tabs [aria-pressed=true] { border-color: var(--accent); color: var(--accent); }
  #tabs b:not(:empty) { position: absolute; top: -1px; right: 2px; padding: 0 5px; line-height: 14px; border-radius: 9px; background: var(--bad); color: var(--card); font-size: 11px; }
  #console { max-width: 720px; margin: auto; }
  section { margin-bottom: 8px; padding: 10px 12px; border-width: 0 0 1px; border-radius: 0; }
  #pager button { min-width: 56px; }
  #rooms .id { padding: 4px 0; white-space: normal; overflow-wrap: anywhere; max-height: 92px; }
  #room-bar h2 { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 3; white-space: normal; overflow-wrap: anywhere; line-height: 1.2; }
  #faults > div { padding-top: 4px; border-top: 1px solid var(--line); }
  #faults > div > :is(input, .dim) { grid-row: span 2; }
  #faults label { font-weight: 600; }
  .value { min-height: 30px; }
}
`;

export const STYLES = BASE + FRAME + PANELS + WIDE + NARROW;
