import { PROFILES } from '../../../protocol/limits.ts';
import { LINK_VARIABLES, laneNumberOf } from '../../../protocol/link/variables.ts';
import type { History } from '../history.ts';

/** A peer's own clock may run fast by this much. */
const DRIFT = 1e-4;

/** No peer writes too fast, too much, or anywhere but in its link's variables. */
export function checkLimits({ world }: History): string[] {
  const faults = world.server.refusals.map(({ reason }) => `the server refused a client: ${reason}`);
  for (const machine of world.machines) {
    const { name: label, profile, link } = machine.peer;
    const { valueDigits, writeIntervalMs } = PROFILES[profile];
    machine.writes.forEach(({ atMs, name, value }, index) => {
      const gapMs = atMs - (machine.writes[index - 1]?.atMs ?? -Infinity);
      if (gapMs < writeIntervalMs * (1 - DRIFT)) faults.push(`${label} wrote after only ${gapMs} ms`);
      if (value.length > valueDigits || !/^\d+$/.test(value)) faults.push(`${label} wrote ${value}`);
      const isExtraLane = link === 'lanes' && world.profile === 'turbowarp' && laneNumberOf(name);
      if (!LINK_VARIABLES[link].includes(name) && !isExtraLane) faults.push(`${label} wrote to ${name}`);
    });
  }
  return faults;
}
