import type { Faults } from '../../core/faults.ts';
import type { Command } from '../report.ts';
import { byId } from './dom.ts';

function isChance(input: HTMLInputElement): boolean {
  return input.dataset.unit === '%';
}

/** Wires the fault inputs, and returns the function that shows the faults in force. */
export function faultControls(send: (command: Command) => void): (faults: Required<Faults>) => void {
  const inputs = [...byId('faults').querySelectorAll('input')];
  const scaleOf = (input: HTMLInputElement) => (isChance(input) ? 100 : 1);
  for (const input of inputs) {
    input.onchange = () => {
      if (input.reportValidity())
        send({ type: 'faults', faults: { [input.name]: input.valueAsNumber / scaleOf(input) } });
    };
  }
  byId('heal').onclick = () =>
    send({
      type: 'faults',
      faults: Object.fromEntries(inputs.filter(isChance).map(({ name }) => [name, 0])),
    });

  return (faults) => {
    for (const input of inputs) {
      const value = faults[input.name as keyof Faults];
      input.parentElement?.classList.toggle('on', isChance(input) && value > 0);
      if (input !== document.activeElement)
        input.value = `${Number((value * scaleOf(input)).toPrecision(6))}`;
    }
  };
}
