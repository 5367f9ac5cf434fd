export const KIT_FILES = [
  'cloudpost.sb3',
  'coin-dash.sb3',
  'wazzup.sb3',
  'tic-tac-toe.sb3',
  'first-game.sb3',
  'first-game-finished.sb3',
  'cloudpost-extension.js',
] as const;

export type KitFile = (typeof KIT_FILES)[number];

/** Where the build leaves them, from the root of the package. */
export const KIT_FOLDER = 'dist/scratch-kit';
