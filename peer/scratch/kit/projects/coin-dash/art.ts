import type { Costume } from '../../language/index.ts';
import { backdrop, GOLD, NIGHT, wash, words } from '../art.ts';

export const GROUND_Y = -150;
export const PLATFORM_WIDTH = 80;

const many = (count: number, draw: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => draw(index)).join('');

const stars = many(46, (i) => {
  const [x, y] = [(i * i * 37 + i * 101) % 480, (i * i * 53 + i * 29) % 210];
  return `<circle cx="${x}" cy="${y}" r="${0.6 + (i % 3) * 0.3}" fill="#fff" opacity="0.5"/>`;
});
const pines = many(13, (i) => {
  const [x, height] = [i * 39 + ((i * 17) % 23), 26 + ((i * 7) % 20)];
  return `<path d="M${x - 11} 332l11-${height} 11 ${height}z" fill="#33286b"/>`;
});
const grassTop = 180 - GROUND_Y;

export const SCENERY = backdrop(
  wash(NIGHT, '#33307d', '#6a3f96', '#c9628f') +
    stars +
    '<path d="M0 270l58-62 44 40 62-74 78 92 56-56 50 44 64-80 68 84v80H0z" fill="#4b3589" opacity="0.55"/>' +
    '<path d="M0 300q70-44 150-10t170-8 160 6v50H0z" fill="#3f2f7c"/>' +
    pines +
    `<rect y="${grassTop}" width="480" height="30" fill="#402c48"/><rect y="${grassTop}" width="480" height="8" fill="#4fd18b"/>` +
    words('Arrow keys: run, jump and drop.  C: a new look.', 100, 354, 13, '#cdbbe0'),
);

export const PLATFORM: Costume = {
  name: 'platform',
  width: PLATFORM_WIDTH,
  height: 16,
  centre: { x: PLATFORM_WIDTH / 2, y: 0 },
  drawing:
    '<rect x="2" y="2" width="76" height="14" rx="7" fill="#8a5a5e"/><path d="M14 11h7m14 1h9m14-1h6" stroke="#6b4350" stroke-width="2" stroke-linecap="round"/><rect width="80" height="7" rx="3.5" fill="#4fd18b"/>',
};

export const TRAMPOLINE: Costume = {
  ...PLATFORM,
  name: 'trampoline',
  drawing:
    '<path d="M16 5l-5 10m53-10l5 10" stroke="#d8d4f5" stroke-width="3" stroke-linecap="round"/><rect width="80" height="7" rx="3.5" fill="#ff5c8a"/><path d="M10 3.5h62" stroke="#fff" stroke-width="3" stroke-dasharray="8 9.3"/>',
};

/** A treasure's position is below it, like a player's, so that they meet when their positions do. */
const treasure = (name: string, drawing: string): Costume => ({
  name,
  width: 22,
  height: 22,
  centre: { x: 11, y: 24 },
  drawing,
});

export const COIN = treasure(
  'coin',
  `<circle cx="11" cy="11" r="8.5" fill="${GOLD}" stroke="#d98e04" stroke-width="2"/><path d="M11 7v8" stroke="#d98e04" stroke-width="2.5" stroke-linecap="round"/><path d="M5.5 10a6 6 0 0 1 3-4.5" fill="none" stroke="#fff" stroke-width="1.5" stroke-linecap="round"/>`,
);

export const GEM = treasure(
  'gem',
  '<path d="M6 2h10l5 7-10 12L1 9z" fill="#4fe3ff" stroke="#fff" stroke-width="1.5" stroke-linejoin="round"/><path d="M1 9h20M8 9l3 12 3-12-3-7z" fill="none" stroke="#fff" opacity="0.7"/>',
);

const HATS = {
  cat: '<path d="M4 16L5 3l9 8zm22 0L25 3l-9 8z"/>',
  bunny: '<ellipse cx="10" cy="7" rx="3" ry="6.5"/><ellipse cx="20" cy="7" rx="3" ry="6.5"/>',
  bear: '<circle cx="6.5" cy="11" r="4.5"/><circle cx="23.5" cy="11" r="4.5"/>',
  alien: '<path d="M14 11V5h2v6z"/><circle cx="15" cy="4" r="3"/>',
  dragon: '<path d="M6 14l2-9 4 5 3-8 3 8 4-5 2 9z"/>',
};
const COLOURS = {
  red: '#ff5252',
  sky: '#4fc3ff',
  lime: '#a6e838',
  pink: '#ff8ad1',
  orange: '#ff9a3c',
  white: '#f4f1ff',
  mint: '#3ee6c1',
  violet: '#b98bff',
};

const FACE = `<g fill="#fff"><ellipse cx="10.5" cy="19" rx="3.6" ry="4"/><ellipse cx="19.5" cy="19" rx="3.6" ry="4"/></g><g fill="${NIGHT}"><circle cx="11" cy="19.5" r="2"/><circle cx="19" cy="19.5" r="2"/><path d="M12 25q3 4 6 0z"/></g>`;
const BODY =
  '<ellipse cx="9" cy="32" rx="4.5" ry="2.5"/><ellipse cx="21" cy="32" rx="4.5" ry="2.5"/><rect x="3" y="10" width="24" height="22" rx="10"/>';

const [hats, colours] = [Object.entries(HATS), Object.entries(COLOURS)];

/** Every hat in every colour, which is enough for a class. Neighbours differ in both. */
export const CRITTERS: Costume[] = Array.from({ length: hats.length * colours.length }, (_, index) => {
  const [animal, hat] = hats[index % hats.length] as [string, string];
  const [shade, colour] = colours[index % colours.length] as [string, string];
  return {
    name: `${shade} ${animal}`,
    width: 30,
    height: 36,
    centre: { x: 15, y: 34 },
    drawing: `<g fill="${colour}" stroke="${NIGHT}" stroke-width="1.2" stroke-linejoin="round">${hat}${BODY}</g>${FACE}`,
  };
});

export const ARROW: Costume = {
  name: 'arrow',
  width: 18,
  height: 14,
  centre: { x: 9, y: 50 },
  drawing: `<path d="M2 2h14L9 12z" fill="#fff" stroke="${NIGHT}" stroke-width="1.5" stroke-linejoin="round"/>`,
};

export const PANEL: Costume = {
  name: 'panel',
  width: 300,
  height: 262,
  drawing: `<rect x="2" y="2" width="296" height="258" rx="18" fill="${NIGHT}" stroke="${GOLD}" stroke-width="3"/><path d="M24 54h252M24 222h252" stroke="#4b4790" stroke-width="2"/>`,
};
