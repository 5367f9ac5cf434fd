import { quoted } from '../../common/printable.ts';
import { parseRoomId } from '../../common/room-id.ts';
import { badOption } from '../../protocol/errors.ts';
import {
  BASE_LANES,
  DEFAULT_GRACE_MS,
  type LinkName,
  NAME_PATTERN,
  PROFILES,
  type ProfileName,
} from '../../protocol/limits.ts';
import { ALL_LANES } from '../../protocol/wire/capabilities.ts';
import { drawNumber } from '../../protocol/wire/digits.ts';
import { DEFAULT_URL, normalizeUrl, serviceAt } from './address.ts';
import type { PeerOptions } from './types.ts';

/** The two links cannot share a room. */
export const DEFAULT_ROOMS: Record<LinkName, string> = { lanes: '1', classic: '2' };

/** A peer's options, checked and with their defaults. */
export interface Settings {
  name: string;
  url: string;
  room: string;
  link: LinkName;
  profile: ProfileName;
  /** Otherwise it is only a guess, which the server may put right. */
  isProfileGiven: boolean;
  /** As it is announced. */
  readsLanes: number;
  secret: string | undefined;
  account: string;
  contact: string | undefined;
  listens: boolean;
  graceMs: number;
  resumeKey: string | undefined;
}

/** A name as people type it: `@Bob ` is `Bob`. */
export function bareName(typed: string): string {
  return typed.trim().replace(/^@/, '');
}

export function resolveSettings(options: PeerOptions, random: () => number): Settings {
  const name = checkName('name', options.name);
  const url = normalizeUrl(options.url ?? DEFAULT_URL);
  const service = serviceAt(url);
  const link = oneOf('link', options.link ?? 'lanes', DEFAULT_ROOMS);
  const profile = oneOf('profile', options.profile ?? service ?? 'scratch', PROFILES);
  const secret = checkSecret(options.secret, link);
  const { graceMs = DEFAULT_GRACE_MS, resumeKey } = options;
  if (typeof graceMs !== 'number' || !(graceMs >= 0)) {
    throw badOption(
      `${quoted(graceMs)} cannot be graceMs. Give a number of milliseconds, or 0 to wait for nobody.`,
    );
  }
  if (resumeKey !== undefined && (typeof resumeKey !== 'string' || resumeKey === '')) {
    throw badOption('The resumeKey must be some text that this program keeps. Leave it out to have none.');
  }
  // TurboWarp takes only real accounts and players, and a private room must not tell the server our name.
  const isAnonymous =
    service !== 'scratch' && (service === 'turbowarp' || profile === 'turbowarp' || !!secret);
  const account = checkName(
    'account',
    options.account ?? (isAnonymous ? `player${drawNumber(6, random)}` : name),
  );
  const typedRoom = options.room ?? (service ? undefined : DEFAULT_ROOMS[link]);
  if (typedRoom === undefined) {
    throw badOption(
      `Strangers share ${url}, so you need a room of your own there. Give your project's id as the room.`,
    );
  }
  const room = parseRoomId(typedRoom, badOption);
  return {
    name,
    url,
    room,
    link,
    profile,
    isProfileGiven: options.profile != null,
    readsLanes: link === 'lanes' ? checkLanes(options.lanes) : 0,
    secret,
    account,
    contact: options.contact?.trim() || undefined,
    listens: options.listens !== false,
    graceMs,
    resumeKey,
  };
}

function checkName(option: string, typed: unknown): string {
  const name = typeof typed === 'string' ? bareName(typed) : '';
  if (NAME_PATTERN.test(name)) return name;
  const fault = typed === undefined ? `The ${option} is missing` : `${quoted(typed)} cannot be the ${option}`;
  throw badOption(`${fault}. Use 3 to 20 letters, digits, _ or -, as in a Scratch username.`);
}

function oneOf<Choice extends string>(
  option: string,
  typed: string,
  choices: Record<Choice, unknown>,
): Choice {
  const choice = String(typed).trim().toLowerCase();
  if (Object.hasOwn(choices, choice)) return choice as Choice;
  throw badOption(`There is no ${option} ${quoted(typed)}. Use ${Object.keys(choices).join(' or ')}.`);
}

function checkLanes(typed: unknown): number {
  if (typed === undefined) return ALL_LANES;
  const lanes = Number(typed);
  if (Number.isInteger(lanes) && lanes >= 1 && lanes <= BASE_LANES) return lanes;
  throw badOption(
    `A peer cannot read ${quoted(typed)} lanes. Give 1 to ${BASE_LANES}, or leave it out for all.`,
  );
}

function checkSecret(typed: unknown, link: LinkName): string | undefined {
  if (typed === undefined) return undefined;
  const secret = typeof typed === 'string' ? typed.trim().normalize() : '';
  if (secret === '')
    throw badOption('The secret is empty. Give some text, or leave it out for an open room.');
  if (link === 'classic') {
    throw badOption(
      "The classic link's lock cannot be protected, so it takes no secret. Use the lanes link.",
    );
  }
  return secret;
}
