import { OthersMotion } from '../../../protocol/motion/others-motion.ts';
import { OwnMotion } from '../../../protocol/motion/own-motion.ts';
import { attach } from '../../client/attach.ts';
import type { Peer } from '../../index.ts';
import { GameError } from '../errors.ts';
import { oncePerPeer } from '../per-peer.ts';
import { checkPose } from './check-pose.ts';
import type { SharedMotion } from './types.ts';

/** Shares where our player is, and shows the others gliding at a steady delay. There is one for each peer. */
export const sharedMotion: (peer: Peer) => SharedMotion = oncePerPeer((peer) => {
  const { part: own, poke } = attach(peer, OwnMotion);
  const { part: others } = attach(peer, OthersMotion);
  poke();
  return {
    set(update) {
      const writeAtMs = own.writeAtMs();
      own.set(checkPose(update, own.pose), update.teleport === true, peer.clock.now());
      if (own.writeAtMs() < writeAtMs) poke();
    },
    get(userId) {
      if (typeof userId !== 'string')
        throw new GameError('bad-option', "Give a user's id, as in get(user.id).");
      if (userId === peer.id) return own.pose && checkPose(own.pose);
      return peer.status.state === 'closed' ? undefined : others.poseOf(userId, peer.clock.now());
    },
  };
});
