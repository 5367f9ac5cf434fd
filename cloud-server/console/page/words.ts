export function clockTime(ms: number): string {
  return new Date(ms).toTimeString().slice(0, 8);
}

export function exactTime(ms: number): string {
  return `${clockTime(ms)}.${`${ms % 1000}`.padStart(3, '0')}`;
}

export function digits(count: number): string {
  return count.toLocaleString('en');
}

export function counted(count: number, noun: string): string {
  return `${digits(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** The id tells apart players who have the same name. */
export function playerLabel(clientId: number, user: string | undefined): string {
  return clientId === 0 ? 'from elsewhere' : `${user || 'client'} #${clientId}`;
}
