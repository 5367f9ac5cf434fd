import { encodeLine } from '../../../peer/client/cloud-messages.ts';

export interface SetFields {
  user: string;
  project_id: string | number;
  name: string;
  value: string | number;
}

/** A `set` as each known client writes it. */
export const SET_FRAMES = {
  'Scratch and TurboWarp': ({ user, project_id, name, value }: SetFields) =>
    `${JSON.stringify({ method: 'set', user, project_id, name, value })}\n`,
  'a packaged project': ({ user, project_id, name, value }: SetFields) =>
    JSON.stringify({ method: 'set', name, value, project_id, user }),
  forkphorus: ({ name, value }: SetFields) => JSON.stringify({ method: 'set', name, value }),
  cloudpost: ({ user, project_id, name, value }: SetFields) =>
    encodeLine('set', user, `${project_id}`, { name, value: `${value}` }),
};
