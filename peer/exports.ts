export {
  CloudpostError,
  type Delivery,
  type ErrorCode,
  type Outcome,
} from '../protocol/errors.ts';
export type { LeaveReason, Progress, Stats, Step, Trace } from '../protocol/events.ts';
export { type LinkName, MAX_MESSAGE_BYTES, MAX_STATE_BYTES, type ProfileName } from '../protocol/limits.ts';
export type { User } from '../protocol/user.ts';
export type * from './client/types.ts';
export type { Clock, Runtime, Socket, SocketListener } from './runtimes/runtime.ts';
