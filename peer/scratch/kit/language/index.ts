export type { Costume, Sound } from './assets.ts';
export type { Declaration, Reporter, Scope, Script, Value } from './blocks.ts';
export * from './commands.ts';
export * from './data.ts';
export type { Column } from './layout.ts';
export { type Monitor, type Project, packProject, type Sprite } from './project.ts';
export * from './scripts.ts';
export * from './stage.ts';
export * from './values.ts';
