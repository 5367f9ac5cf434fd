import { quoted } from './printable.ts';

const PROJECT_ADDRESS = /^(?:https?:\/\/)?(?:www\.)?(?:scratch\.mit\.edu\/projects|turbowarp\.org)\/#?(\d+)/i;
export const MAX_ROOM_LENGTH = 999;

export function isProjectAddress(text: string): boolean {
  return PROJECT_ADDRESS.test(text);
}

/** A room is a project's id, and people often paste the project's address. */
export function parseRoomId(typed: string | number, errorOf: (message: string) => Error): string {
  const text = String(typed).trim();
  const room = PROJECT_ADDRESS.exec(text)?.[1] ?? text;
  if (/^https?:\/\//i.test(room)) {
    throw errorOf(`${quoted(room)} holds no project id. Give the room as a number, or a project's address.`);
  }
  if (room === '' || room.length > MAX_ROOM_LENGTH || /\p{C}/u.test(room)) {
    throw errorOf(`${quoted(room)} cannot be a room. Give a project id, such as 42.`);
  }
  return room;
}
