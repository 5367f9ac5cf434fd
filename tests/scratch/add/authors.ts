import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import AdmZip from 'adm-zip';
import { onTestFinished } from 'vitest';
import { type AddFlags, addToFile } from '../../../peer/scratch/add/add-to-file.ts';
import { packProject, type Script } from '../../../peer/scratch/kit/language/index.ts';

const costume = (name: string) => ({ name, width: 10, height: 10, drawing: `<title>${name}</title>` });

/** Someone's own project, with these scripts in each sprite. */
export function authorsProject(sprites: Record<string, Script[]> = { Cat: [] }) {
  const bytes = packProject({
    backdrop: costume('sky'),
    monitors: [],
    sprites: Object.entries(sprites).map(([name, scripts]) => ({
      name,
      costumes: [costume('2'), costume('1')],
      columns: [{ heading: name, scripts }],
      x: 0,
      y: 0,
    })),
  });
  return Buffer.from(bytes);
}

export const jsonOf = (bytes: Buffer) => JSON.parse(new AdmZip(bytes).readAsText('project.json'));

export function edited(bytes: Buffer, edit: (project) => void) {
  const [zip, project] = [new AdmZip(bytes), jsonOf(bytes)];
  edit(project);
  zip.updateFile('project.json', Buffer.from(JSON.stringify(project)));
  return zip.toBuffer();
}

export function saved(bytes: string | Uint8Array, name = 'game.sb3') {
  const folder = mkdtempSync(join(tmpdir(), 'add-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

export function added(input: Buffer, flags: AddFlags = {}) {
  const path = saved(input);
  const said = addToFile(path, { ...flags, out: `${path}.out` });
  const bytes = readFileSync(`${path}.out`);
  return { said, bytes, project: jsonOf(bytes) };
}

export const spriteIn = (project, name: string) => project.targets.find((target) => target.name === name);
export const blocksOf = (target, opcode: string) =>
  Object.values(target.blocks).filter((block) => block.opcode === opcode);
export const labelsOf = (target) =>
  blocksOf(target, 'procedures_prototype').map(({ mutation }) => mutation.proccode);
export const cloudNames = ({ targets: [stage] }) =>
  Object.values(stage.variables)
    .flatMap(([name, , isCloud]) => (isCloud ? [name] : []))
    .toSorted();
