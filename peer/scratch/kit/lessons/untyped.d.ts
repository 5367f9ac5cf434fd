declare module 'jsdom';
declare module 'parse-sb3-blocks';
declare module 'scratchblocks/index.js';
declare module 'scratchblocks/scratch3/index.js';
declare module 'string-pixel-width';
