import { register } from 'node:module';

const FORBIDDEN = /\/node_modules\/(ink|react|pino|lmdb)\/|\/dist\/(cloud-server|simulator|peer\/terminal)\//;

const hook = `export function load(url, context, next) {
  if (${FORBIDDEN}.test(url)) throw new Error('Loaded ' + url);
  return next(url, context);
}`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);

await import('cloudpost');
await import('cloudpost/games');

const { rejects } = await import('node:assert');
await rejects(import('cloudpost/server'), /Loaded/, 'The hook must notice the server when it is loaded');
await rejects(import('cloudpost/testing'), /Loaded.*simulator/);
