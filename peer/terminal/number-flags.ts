import { InvalidArgumentError } from 'commander';

export function between(least: number, most: number, noun = 'a number', fits = Number.isFinite) {
  return (text: string): number => {
    const number = text.trim() === '' ? Number.NaN : Number(text);
    if (fits(number) && number >= least && number <= most) return number;
    throw new InvalidArgumentError(`Give ${noun} from ${least} to ${most}.`);
  };
}

export function wholeBetween(least: number, most: number) {
  return between(least, most, 'a whole number', Number.isInteger);
}
