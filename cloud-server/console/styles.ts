export const STYLES = `
:root { color-scheme: light dark; --page: #f3f5f9; --card: #fff; --line: #dde2ea; --text: #1b2330; --dim: #5d6878; --accent: #2463d6; --bad: #c22b2b; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161d; --card: #1b212b; --line: #2e3745; --text: #e4e9f1; --dim: #97a3b4; --accent: #7aabff; --bad: #ff8585; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif; }
header { position: sticky; top: 0; z-index: 1; display: flex; gap: 16px; align-items: center; padding: 10px 20px; background: var(--card); border-bottom: 1px solid var(--line); }
h1 { margin: 0; font-size: 18px; white-space: nowrap; }
h2 { display: flex; flex-wrap: wrap; gap: 0 8px; align-items: baseline; margin: 0 0 8px; font-size: 15px; overflow-wrap: anywhere; }
h2 button { margin-left: auto; }
small, i, .dim, #totals, [data-empty]:empty::before { color: var(--dim); font-style: normal; font-weight: normal; }
[data-empty]:empty::before { content: attr(data-empty); }
#totals { flex: 1; margin: 0; }
#notice { margin: 16px 20px 0; padding: 10px 14px; border: 1px solid var(--bad); border-radius: 8px; background: var(--card); color: var(--bad); }
#console { display: grid; grid-template-columns: 280px minmax(0, 1fr); gap: 0 16px; padding: 16px 20px; }
section { margin-bottom: 16px; padding: 12px 14px; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
button, input { padding: 3px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--page); color: inherit; font: inherit; font-weight: normal; }
button { cursor: pointer; }
button:hover { border-color: var(--accent); }
button[aria-pressed=true] { background: var(--accent); color: var(--card); }
input:invalid { border-color: var(--bad); }
code, .value { font: 13px ui-monospace, monospace; }
#search { width: 100%; margin-bottom: 8px; }
#rooms { max-height: 40vh; overflow-y: auto; }
#rooms button { display: flex; gap: 8px; justify-content: space-between; width: 100%; margin-bottom: 4px; }
#rooms button > :last-child { flex: none; }
#faults label { display: grid; grid-template-columns: 1fr 80px 20px; gap: 6px; align-items: center; margin-bottom: 4px; }
#faults label.on span { color: var(--bad); font-weight: 600; }
#heal { width: 100%; margin-top: 6px; }
.rows { max-height: 380px; overflow: auto; font-variant-numeric: tabular-nums; }
.rows > div { display: grid; grid-template-columns: var(--columns); gap: 12px; align-items: center; min-width: 440px; padding: 4px 0; border-top: 1px solid var(--line); }
.rows > div > *, #rooms button > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; unicode-bidi: isolate; }
#clients { --columns: minmax(0, 3fr) minmax(0, 2fr) 48px minmax(0, 10fr) 64px; }
#variables { --columns: minmax(0, 3fr) minmax(0, 7fr) 96px minmax(0, 4fr); }
#refusals { --columns: 96px minmax(0, 3fr) minmax(0, 2fr) minmax(0, 8fr) 40px; }
#writes { --columns: 96px minmax(0, 3fr) minmax(0, 3fr) minmax(0, 8fr); }
.rows > div > .reason { color: var(--bad); white-space: normal; overflow-wrap: anywhere; }
.rows > div > .value.open { white-space: normal; overflow-wrap: anywhere; }
.value { cursor: pointer; }
.number { text-align: right; color: var(--dim); }
.name::before { content: ""; display: inline-block; width: 9px; height: 9px; margin-right: 7px; border-radius: 2px; background: var(--colour); }
.gone { opacity: .55; }
.gone button { visibility: hidden; }
canvas { width: 100%; height: 24px; border-radius: 4px; background: var(--page); }
@media (max-width: 800px) { #console { grid-template-columns: minmax(0, 1fr); } }
`;
