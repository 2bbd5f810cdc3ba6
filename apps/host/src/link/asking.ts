import type { Socket } from 'socket.io-client';
import type { HostToServer, ServerToHost } from '#contract';

export type FarmSocket = Socket<ServerToHost, HostToServer>;

export const ACK_MS = 10_000;
export const RETRY_MS = 1000;

type Question = Exclude<keyof HostToServer, 'progress'>;
type Answer<Name extends Question> = Parameters<Parameters<HostToServer[Name]>[1]>[0];

/** The farm's answer, or nothing if the link drops or stays silent. */
export function ask<Name extends Question>(
  socket: FarmSocket,
  name: Name,
  message: Parameters<HostToServer[Name]>[0],
  timeoutMs = ACK_MS,
): Promise<Answer<Name> | undefined> {
  const answer = (socket as Socket).timeout(timeoutMs).emitWithAck(name as string, message) as Promise<Answer<Name>>;
  return answer.catch(() => undefined);
}
