import { JSDOM } from 'jsdom';
import { toScratchblocks } from 'parse-sb3-blocks';
import startScratchblocks from 'scratchblocks/index.js';
import { makeStyle } from 'scratchblocks/scratch3/index.js';
import pixelWidth from 'string-pixel-width';
import { Code } from '../language/code.ts';
import type { Script } from '../language/index.ts';

const SCALE = 0.8;
const FONT = '.sb3-label { font: 16px Helvetica, Arial, "Liberation Sans", sans-serif; }';

/** From a table, so that a picture does not depend on the fonts of the machine that drew it. */
const widthOf = (text: string): number => pixelWidth(text.trim(), { font: 'arial', size: 16 });

const { window } = new JSDOM();
window.HTMLCanvasElement.prototype.getContext = () => ({
  measureText: (text: string) => ({ width: widthOf(text) }),
});
const scratchblocks = startScratchblocks(window);

function textOf(script: Script): string {
  const code = new Code('');
  return toScratchblocks(code.addStack(script.build()), code.blocks, 'en', { variableStyle: 'always' });
}

/** An SVG picture of the scripts, one under another. */
export function draw(scripts: Script[]): string {
  const text = scripts.map(textOf).join('\n\n');
  const svg: SVGElement = scratchblocks.render(scratchblocks.parse(text), {
    style: 'scratch3',
    scale: SCALE,
  });
  if (svg.querySelector('.sb3-obsolete')) throw new Error(`One of these blocks cannot be drawn:\n${text}`);
  // Nor on the reader's: a wider font is squeezed to fit.
  for (const label of svg.querySelectorAll('text')) {
    label.setAttribute('textLength', widthOf(label.textContent).toFixed(1));
    label.setAttribute('lengthAdjust', 'spacingAndGlyphs');
  }
  const icons = svg.querySelector('defs') as SVGDefsElement;
  const markup = svg.outerHTML;
  for (const icon of [...icons.children]) if (!markup.includes(`"#${icon.id}"`)) icon.remove();
  const style = makeStyle();
  style.append(FONT);
  icons.append(style);
  return `${new window.XMLSerializer().serializeToString(svg)}\n`;
}
