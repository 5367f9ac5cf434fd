import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';

const ROOT = 'node_modules/cloudpost';
const read = (path) => readFileSync(`${ROOT}/${path}`, 'utf8');
const paths = readdirSync(ROOT, { recursive: true }).filter((path) => !path.startsWith('node_modules'));
const code = paths.filter((path) => /\.[cm]?[jt]s$/.test(path));
assert.ok(code.includes('dist/cli.js'));

const tests = paths.filter((path) => /(^|\/)tests?(\/|$)|\.test\./.test(path));
assert.deepEqual(tests, []);

// The AGPL code within reach is Scratch's own, among the dev dependencies. A bundle would carry its names.
const copies = code.filter((path) => /Affero|AGPL|scratch3_control|ScratchBlocksConstants/.test(read(path)));
assert.deepEqual(copies, []);

const links = paths
  .filter((path) => /^docs\/.*\.md$/.test(path))
  .flatMap((path) => read(path).match(/(?<=\]\()(?!https?:)[^)#]+/g) ?? []);
assert.ok(links.includes('../kit/first-game.sb3'));
assert.deepEqual(
  links.filter((link) => !existsSync(`${ROOT}/docs/${link}`)),
  [],
);

const declared = Object.keys(JSON.parse(read('package.json')).dependencies);
const IMPORT = /(?:^(?:import|export [{*]).* from |^import |\bimport\()['"]((?:@[\w-]+\/)?\w[\w:.-]*)/gm;
const imports = code.flatMap((path) =>
  Array.from(read(path).matchAll(IMPORT), ([, name]) => ({ path, name })),
);
assert.ok(imports.some(({ name }) => name === 'ws'));
const undeclared = imports.filter(({ name }) => !isBuiltin(name) && !declared.includes(name));
assert.deepEqual(undeclared, []);
