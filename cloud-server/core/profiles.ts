/** Every rule in which one cloud differs from another. */
export interface Settings {
  maxVariables: number;
  maxValueLength: number;
  maxNameLength: number;
  maxClientsPerRoom: number;
  maxClients: number;
  /** Rooms in memory at once. */
  maxRooms: number;
  /** Names and values of all rooms together, a character counting as a byte. */
  maxStoredBytes: number;
  maxFrameBytes: number;
  /** Bytes that may wait for one reader before it is dropped. */
  maxQueuedBytes: number;
  /** The same for all readers together: past it, the one furthest behind is dropped. */
  maxTotalQueuedBytes: number;
  handshakeTimeoutMs: number;
  /** A client that is silent for this long is pinged, and dropped after as long again. */
  pingAfterMs: number;
  /** How long an empty room stays in memory, if a store keeps it. */
  idleRoomMs: number;
  /** The rate that one client may keep up for ever. */
  writesPerSecond: number;
  /** Writes that may arrive at once, as they do after the network has held them up. */
  writeBurst: number;
  delayMs: number;
  jitterMs: number;
  /** `newest` keeps one value a variable in each batch. `adaptive` batches only busy rooms, and keeps all. */
  batching: 'none' | 'newest' | 'adaptive';
  batchMs: number;
  endsFramesWithNewline: boolean;
  acceptsExponents: boolean;
  requiresCloudPrefix: boolean;
  appliesRenameAndDelete: boolean;
  closesOnExtraVariable: boolean;
  /** A full room closes with 4003, after which a packaged project never tries again. */
  fullRoomIsFinal: boolean;
  requiresUserAgent: boolean;
  refusesScratchCookie: boolean;
  /** Absent means that any is allowed. */
  allowedRooms?: readonly string[];
  allowedOrigins?: readonly string[];
}

const MIB = 1024 * 1024;

const host: Settings = {
  maxVariables: 128,
  maxValueLength: 100_000,
  maxNameLength: 1024,
  maxClientsPerRoom: 128,
  maxClients: 20_000,
  maxRooms: 16_384,
  maxStoredBytes: 1024 * MIB,
  maxFrameBytes: MIB,
  maxQueuedBytes: 4 * MIB,
  maxTotalQueuedBytes: 256 * MIB,
  handshakeTimeoutMs: 10_000,
  pingAfterMs: 30_000,
  idleRoomMs: 60_000,
  writesPerSecond: 5000,
  writeBurst: 50_000,
  delayMs: 0,
  jitterMs: 0,
  batching: 'adaptive',
  batchMs: 19,
  endsFramesWithNewline: false,
  acceptsExponents: false,
  requiresCloudPrefix: false,
  appliesRenameAndDelete: false,
  closesOnExtraVariable: true,
  fullRoomIsFinal: false,
  requiresUserAgent: false,
  refusesScratchCookie: true,
};

const turbowarp: Settings = {
  ...host,
  writesPerSecond: Infinity,
  writeBurst: Infinity,
  batching: 'newest',
  batchMs: 100,
  handshakeTimeoutMs: 30_000,
  fullRoomIsFinal: true,
  requiresUserAgent: true,
};

const scratch: Settings = {
  ...host,
  maxVariables: 10,
  maxValueLength: 256,
  endsFramesWithNewline: true,
  requiresCloudPrefix: true,
  refusesScratchCookie: false,
  // Scratch's server is closed source, so the rest are assumptions.
  delayMs: 100,
  jitterMs: 40,
  batching: 'none',
  writesPerSecond: 12,
  writeBurst: 60,
  acceptsExponents: true,
  appliesRenameAndDelete: true,
  closesOnExtraVariable: false,
};

export const PROFILES = { scratch, turbowarp, host };
export type ProfileName = keyof typeof PROFILES;

export function resolveSettings(profile: ProfileName, overrides: Partial<Settings>): Settings {
  if (!Object.hasOwn(PROFILES, profile)) {
    throw new RangeError(`There is no profile "${profile}". Use ${Object.keys(PROFILES).join(', ')}.`);
  }
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    const isNumeric = typeof PROFILES[profile][name as keyof Settings] === 'number';
    const mayBeZero = name === 'delayMs' || name === 'jitterMs';
    if (isNumeric && !(typeof value === 'number' && (value > 0 || (value === 0 && mayBeZero)))) {
      throw new RangeError(`The setting "${name}" must be a number above 0, not ${value}.`);
    }
  }
  return { ...PROFILES[profile], ...Object.fromEntries(given) };
}
