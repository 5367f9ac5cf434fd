import type { Costume } from '../language/index.ts';

export const INK = '#3373cc';

export function words(text: string, x: number, y: number, size: number, colour = INK): string {
  return `<text x="${x}" y="${y}" font-family="Sans Serif" font-size="${size}" fill="${colour}">${text}</text>`;
}

export function backdrop(drawing: string): Costume {
  const sky = '<rect width="480" height="360" fill="#e5f0ff"/>';
  return { name: 'backdrop', width: 480, height: 360, drawing: sky + drawing };
}

export function button(name: string, colour: string): Costume {
  const shape = `<rect width="96" height="36" rx="18" fill="${colour}"/>`;
  return {
    name,
    width: 96,
    height: 36,
    drawing: shape + words(name, 48 - 4.7 * name.length, 24, 18, '#fff'),
  };
}
