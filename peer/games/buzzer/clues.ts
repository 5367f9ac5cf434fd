import type { Clue } from './types.ts';

type Written = [question: string, choices: string[], answer: number];

/** Only their numbers travel between peers, since Scratch allows no free text in the cloud. */
const CATEGORIES: Record<string, Written[]> = {
  Space: [
    ['Which planet is called the red planet?', ['Venus', 'Mars', 'Jupiter'], 1],
    ['Which planet is nearest to the Sun?', ['Mercury', 'Venus', 'Earth'], 0],
    ['Which planet has the moon Titan?', ['Neptune', 'Jupiter', 'Saturn'], 2],
  ],
  Animals: [
    ['How many legs has a spider?', ['Six', 'Ten', 'Eight'], 2],
    ['Which of these is a mammal?', ['Shark', 'Dolphin', 'Penguin'], 1],
    ['How many hearts has an octopus?', ['Three', 'One', 'Five'], 0],
  ],
  Numbers: [
    ['What is 7 times 8?', ['56', '54', '64'], 0],
    ['Which of these is a prime number?', ['51', '57', '53'], 2],
    ['What is binary 1101 in decimal?', ['11', '13', '14'], 1],
  ],
  Earth: [
    ['Which ocean is the largest?', ['Atlantic', 'Pacific', 'Indian'], 1],
    ['What is the capital of Australia?', ['Sydney', 'Melbourne', 'Canberra'], 2],
    ['Which gas makes up most of the air?', ['Nitrogen', 'Oxygen', 'Argon'], 0],
  ],
};

const WRITTEN = Object.entries(CATEGORIES).flatMap(([category, clues]) =>
  clues.map(([question, choices, answer], row) => ({
    category,
    points: 100 * (row + 1),
    question,
    choices,
    answer,
  })),
);

export const CLUES: readonly Clue[] = WRITTEN.map(({ answer: _, ...clue }, id) => ({ id, ...clue }));
export const ANSWERS: readonly number[] = WRITTEN.map(({ answer }) => answer);
