export * from './commands.ts';
export * from './data.ts';
export type { Column } from './layout.ts';
export * from './project.ts';
export * from './scripts.ts';
export * from './values.ts';
