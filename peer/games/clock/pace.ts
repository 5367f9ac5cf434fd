/* What the clock in blocks must do alike. */

export const FAST_INTERVAL_MS = 200;
/** Under 5% of ten writes a second. */
export const SETTLED_INTERVAL_MS = 2200;
/** The fast beacons of a whole room come no closer together than this. */
export const ROOM_GAP_MS = 25;
/** How long a newcomer listens before it starts a clock. Longer than any running peer stays quiet. */
export const LISTEN_MS = 3000;
/** Five beacons. A false alarm costs only a change of reference. */
export const SILENCE_MS = 12_000;
/** How much sooner a seeker gets its next report than a peer that is only settling. */
export const SEEKER_LEAD_MS = 1500;
export const SUCCESSION_STEP_MS = 1500;
export const FAST_SLEW = 0.05;
/** Of a peer's beacons, in each direction, before its time is trusted. */
export const MIN_SAMPLES = 4;
/** A lag this far from the usual is no sample of it. */
export const MIN_GATE_MS = 150;
