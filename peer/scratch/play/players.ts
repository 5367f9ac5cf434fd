/** Chromium draws at most 16 stages in one tab. White text is readable on each colour. */
export const PLAYERS = [
  { name: 'Otter', colour: '#5b47e0' },
  { name: 'Panda', colour: '#0b7d62' },
  { name: 'Koala', colour: '#c2410c' },
  { name: 'Tiger', colour: '#c0267c' },
  { name: 'Zebra', colour: '#1668c7' },
  { name: 'Gecko', colour: '#4d7c0f' },
  { name: 'Llama', colour: '#92600a' },
  { name: 'Robin', colour: '#9333c9' },
  { name: 'Moose', colour: '#7a4630' },
  { name: 'Whale', colour: '#0e7490' },
  { name: 'Bison', colour: '#9f1239' },
  { name: 'Lemur', colour: '#334a7d' },
];
