import type { Part } from '../part.ts';
import { askAndWait, reply } from './public.ts';

export const asking: Part = { name: 'asking', blocks: [askAndWait, reply], columns: [] };
