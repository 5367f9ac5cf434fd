import { projectsMoving } from './blocks-motion.ts';

export const measure = () => projectsMoving(60);
