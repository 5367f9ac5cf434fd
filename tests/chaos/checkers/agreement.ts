import type { History } from '../history.ts';

/** Once faults stop, each survivor lists exactly the others. */
export function checkAgreement(history: History): string[] {
  const { living } = history;
  return living.flatMap((one) => {
    const others = new Set(living.filter((other) => other !== one).map(({ id }) => id));
    const { listedIds } = one;
    if (listedIds.length === others.size && listedIds.every((id) => others.has(id))) return [];
    const listed = listedIds.map((id) => history.find(id)?.label ?? id);
    return [`the lists disagree: of ${others.size} others, ${one.label} has [${listed}]`];
  });
}
