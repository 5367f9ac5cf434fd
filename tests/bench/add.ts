import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import AdmZip from 'adm-zip';
import { kitFile } from '../scratch/kit-file.ts';
import { atMost, type Figure, median, show } from './figure.ts';
import { CLI } from './server-process.ts';

const MB = 1e6;
const RUNS = 5;
/** Makes the command report its own processor time, which other programs add little to. */
const REPORT_CPU =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.cpuUsage())))';

/** The class game, with more sprites and with sounds that compress by half. */
export function writeProject(path: string, fileMb: number, jsonMb: number): void {
  const zip = new AdmZip(kitFile('coin-dash.sb3'));
  const project = JSON.parse(zip.readAsText('project.json'));
  const sprites = project.targets.filter(({ name, isStage }) => !isStage && name !== 'cloudpost');
  for (
    let size = JSON.stringify(project).length;
    size < jsonMb * MB;
    size += JSON.stringify(sprites).length
  ) {
    project.targets.push(...sprites.map((sprite) => ({ ...sprite, name: `${sprite.name} ${size}` })));
  }
  zip.updateFile('project.json', Buffer.from(JSON.stringify(project)));
  for (let index = 0; index < fileMb * 10; index++)
    zip.addFile(`${index}.wav`, Buffer.from(randomBytes(87_000).toString('hex')));
  zip.writeZip(path);
}

export function measure(): Figure[] {
  const folder = mkdtempSync(join(tmpdir(), 'bench-add-'));
  const path = join(folder, 'game.sb3');
  const figures = [
    [10, 2],
    [10, 5],
    [100, 5],
  ].flatMap(([fileMb, jsonMb]) => {
    writeProject(path, fileMb, jsonMb);
    const runs = Array.from({ length: RUNS }, () => {
      const startedAt = performance.now();
      const { stderr } = spawnSync(process.execPath, [
        '--import',
        REPORT_CPU,
        CLI,
        'add',
        path,
        '--with',
        'all',
        '--force',
      ]);
      const { user, system } = JSON.parse(String(stderr));
      return { wall: (performance.now() - startedAt) / 1000, cpu: (user + system) / 1e6 };
    });
    const name = `${show(statSync(path).size / MB, 'MB')}, with ${jsonMb} MB of blocks`;
    const wall = median(runs.map((run) => run.wall));
    return [
      fileMb === 10 ? atMost(1, name, wall, 's') : { name, value: show(wall, 's') },
      { name: 'its processor time', value: show(median(runs.map(({ cpu }) => cpu)), 's') },
    ];
  });
  rmSync(folder, { recursive: true });
  return figures;
}
