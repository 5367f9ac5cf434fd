export const MAX_VARIABLES = 10_000;
/** Names and values together. */
export const MAX_TOTAL_BYTES = 2 ** 20;
export const MAX_NAME_BYTES = 100;
export const MAX_VALUE_BYTES = 2 ** 14;
/** Every voter keeps a claim's value until the claim is settled. */
export const MAX_CLAIM_BYTES = 1024;
/** With tombstones, and with a second copy that is set aside during a catch-up. Only a cheat gets near it. */
export const MAX_HELD_BYTES = 2 ** 24;
export const MAX_WAITING_CHANGES = 20_000;
export const MAX_WAITING_CLAIMS = 1000;

export const DIGITS = {
  version: 9,
  author: 7,
  /** Of a name, or of an item, in digits. */
  length: 3,
  /** Of a piece, and the count of pieces. */
  index: 3,
  sum: 7,
  mark: 4,
  ballot: 10,
  key: 7,
  size: 3,
} as const;

/** The first digit of an item. */
export const ITEM_TYPE = { entry: 1, proposal: 2, promise: 3, batch: 4 } as const;

export const LAST_VERSION = 10 ** DIGITS.version - 1;
/** No clock or horizon follows a version past this, so one wild version cannot use up everyone's. */
export const HIGHEST_FOLLOWED_VERSION = 900_000_000;

/** A summary has a sum for each group, and an ask has one for each bucket of a group. */
export const GROUPS = 10;
export const BUCKETS_IN_GROUP = 10;

/** The longest value in the text codec, with room for its name and headers. */
export const MAX_ITEM_DIGITS = 4 * MAX_VALUE_BYTES + 1000;
export const MAX_BATCH_ENTRIES = 1000;
export const MAX_BATCH_BYTES = 2 ** 17;
