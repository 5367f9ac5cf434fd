import type { World } from '../sim/world.ts';
import { aroundFrames } from './movers.ts';
import { addBlocks, type BlocksPlayer } from './players.ts';
import { shown } from './stage.ts';

export const openDash = (world: World, name: string) => addBlocks(world, name, { file: 'coin-dash.sb3' });

export const bodyOf = ({ project }: BlocksPlayer) => project.vm.runtime.getSpriteTargetByName('Player');

export function holdKeys({ project }: BlocksPlayer, keys: Record<string, boolean>) {
  for (const [key, isDown] of Object.entries(keys)) project.vm.postIOData('keyboard', { key, isDown });
}

/** Plays by keyboard, always going for the nearest coin, until the returned function is called. */
export function chaseCoins(player: BlocksPlayer) {
  const body = bodyOf(player);
  const distanceTo = ({ x, y }) => Math.hypot(x - body.x, 2 * (y - body.y));
  return aroundFrames(player, () => {
    const [{ x, y } = body] = shown(player.project, 'Coin').sort((a, b) => distanceTo(a) - distanceTo(b));
    holdKeys(player, {
      ArrowRight: x > body.x + 10,
      ArrowLeft: x < body.x - 10,
      ArrowUp: y > body.y + 15,
      ArrowDown: y < body.y - 30,
    });
  });
}

export const phaseOf = ({ project }: BlocksPlayer): string => project.read('phase');

export const untilPhase = (world: World, players: BlocksPlayer[], phase: string) =>
  world.runUntil(() => players.every((player) => phaseOf(player) === phase), 130_000);

export function scoresOf({ project }: BlocksPlayer): [name: string, points: number][] {
  return project.read('leaders').map((name, rank) => [name, project.read('points')[rank]]);
}

/** Who has each of this round's coins, as this player sees it. */
export function ownersOf({ project }: BlocksPlayer): Record<string, string> {
  const all = project.read('shared names').map((name, row) => [name, project.read('shared values')[row]]);
  return Object.fromEntries(all.filter(([name]) => name.startsWith(project.read('this set'))));
}
