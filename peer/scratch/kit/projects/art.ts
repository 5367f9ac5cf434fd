import type { Costume } from '../language/index.ts';

export const INK = '#3373cc';
export const GOLD = '#ffd23f';
export const NIGHT = '#1c1b47';

export function words(text: string, x: number, y: number, size: number, colour = INK): string {
  return `<text x="${x}" y="${y}" font-family="Sans Serif" font-size="${size}" fill="${colour}">${text}</text>`;
}

export function backdrop(drawing: string): Costume {
  const sky = '<rect width="480" height="360" fill="#e5f0ff"/>';
  return { name: 'backdrop', width: 480, height: 360, drawing: sky + drawing };
}

/** Fills the stage with colours that blend from top to bottom. */
export function wash(...colours: string[]): string {
  const stops = colours.map(
    (colour, i) => `<stop offset="${i / (colours.length - 1)}" stop-color="${colour}"/>`,
  );
  const gradient = `<linearGradient id="wash" x1="0" y1="0" x2="0" y2="360" gradientUnits="userSpaceOnUse">${stops.join('')}</linearGradient>`;
  return `<defs>${gradient}</defs><rect width="480" height="360" fill="url(#wash)"/>`;
}

/** A rounded block of colour, with a darker edge below it. */
export function slab(name: string, width: number, height: number, colour: string): Costume {
  const shape = (tall: number, paint: string): string =>
    `<rect width="${width}" height="${tall}" rx="10" ${paint}/>`;
  const [face, shade] = [`fill="${colour}"`, 'fill="#000" opacity="0.3"'];
  return {
    name,
    width,
    height,
    drawing: shape(height, face) + shape(height, shade) + shape(height - 4, face),
  };
}

/** For a sprite that is only there for its scripts. */
export const COG: Costume = {
  name: 'cog',
  width: 48,
  height: 48,
  drawing: `<g fill="none" stroke="${INK}"><circle cx="24" cy="24" r="12" stroke-width="10"/><circle cx="24" cy="24" r="19" stroke-width="7" stroke-dasharray="7.46"/></g>`,
};
