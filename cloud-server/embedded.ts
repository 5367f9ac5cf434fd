import type { EmbedCloud } from '../common/embedding.ts';
import { changesBetween } from './core/store.ts';
import { startServer } from './server.ts';

export const embedCloud: EmbedCloud = (port, createHost) =>
  // A room that left memory would escape `empty`.
  startServer({ port, profile: 'scratch', idleRoomMs: Infinity }, (gateway) => {
    const { cloud } = gateway;
    const { rooms } = cloud;
    const host = createHost({
      maxVariables: cloud.settings.maxVariables,
      faults: cloud.faults,
      setFaults: (faults) => gateway.act((_, nowMs) => cloud.setFaults(faults, nowMs)),
      empty: () =>
        gateway.act((_, nowMs) => {
          for (const room of rooms.byId.values())
            rooms.rewrite(room, changesBetween(room.variables, new Map()), nowMs);
        }),
    });
    cloud.observers.add({
      changed(_room, { name, value, writerId }) {
        if (value !== undefined)
          host.handleWrite(cloud.connections.get(writerId)?.user ?? '', name, `${value}`);
      },
      refused: ({ user }, { kind, reason }) => host.handleRefusal(user, kind, reason),
    });
    return { ...host, reportStore() {} };
  });
