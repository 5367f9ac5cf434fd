import type { Part } from '../part.ts';
import { sendToEveryone } from './public.ts';

export const everyone: Part = { name: 'everyone', blocks: [sendToEveryone], columns: [] };
