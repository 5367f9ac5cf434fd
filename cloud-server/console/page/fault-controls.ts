import type { Command, FaultName, Report } from '../report.ts';
import { byId, part, setAction, setText } from './dom.ts';
import { digits } from './words.ts';

/** One fault's field. It shows the value in force, except while someone types in it, and then says so. */
class FaultField {
  #row: HTMLElement;
  #input: HTMLInputElement;
  #send: (command: Command) => void;
  #scale: number;
  #inForce = 0;
  #isDraft = false;

  constructor(row: HTMLElement, send: (command: Command) => void) {
    const input = row.querySelector('input') as HTMLInputElement;
    this.#row = row;
    this.#input = input;
    this.#send = send;
    this.#scale = input.dataset.unit === '%' ? 100 : 1;
    input.oninput = () => {
      this.#isDraft = true;
      this.#render();
    };
    input.onchange = () => this.#apply();
    input.onblur = () => {
      this.#apply();
      if (this.#isDraft) this.revert();
    };
    input.onkeydown = ({ key }) => {
      if (key === 'Enter') this.#apply();
      if (key === 'Escape') this.revert();
    };
  }

  show({ faults, faultsOn }: Report): void {
    const name = this.#input.name as FaultName;
    this.#inForce = Number((faults[name] * this.#scale).toPrecision(12));
    this.#row.classList.toggle('on', faultsOn.includes(name));
    this.#render();
  }

  revert(): void {
    this.#isDraft = false;
    this.#render();
  }

  #apply(): void {
    const { name, valueAsNumber, validity } = this.#input;
    if (!this.#isDraft || !validity.valid) return;
    this.#isDraft = false;
    this.#send({ type: 'faults', faults: { [name]: valueAsNumber / this.#scale } });
  }

  #render(): void {
    const input = this.#input;
    if (!this.#isDraft && input.valueAsNumber !== this.#inForce) input.value = `${this.#inForce}`;
    const advice = input.validity.valid ? 'Press Enter to apply.' : `Give 0 to ${digits(Number(input.max))}.`;
    const note = `${this.#inForce} ${input.dataset.unit} is in force. ${advice}`;
    setText(part(this.#row, 'note'), input.valueAsNumber === this.#inForce ? '' : note);
  }
}

export function faultControls(send: (command: Command) => void) {
  const fields = [...byId('faults').children].map((row) => new FaultField(row as HTMLElement, send));
  setAction(byId('clear-faults'), () => send({ type: 'clear-faults' }));
  return {
    show(report: Report): void {
      for (const field of fields) field.show(report);
      setText(byId('faults-badge'), report.faultsOn.length > 0 ? 'on' : '');
    },

    revert(): void {
      for (const field of fields) field.revert();
    },
  };
}
