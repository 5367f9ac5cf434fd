import { motionPart } from '../../peer/scratch/kit/sprite/motion/part.ts';
import { bareProject } from '../scratch/bare-project.ts';
import { projectsMoving } from './blocks-motion.ts';

/** Each simulated second takes about ten, so the film is short and the sprite has no other part. */
export const measure = () => projectsMoving(60, 12, { json: bareProject({ parts: [motionPart] }) });
