import type { Socket } from 'socket.io-client';
import { FrameSender, type FramesToServer, type LiveFrame, WATCH_LAPSE_MS } from '#contract';
import type { Onlookers } from './onlookers.js';

/** One lease that someone watches. */
interface Feed {
  sender: FrameSender;
  lapse: NodeJS.Timeout;
  last?: LiveFrame;
}

function isSame(one: LiveFrame, other: LiveFrame): boolean {
  if ('jpeg' in one) return 'jpeg' in other && Buffer.compare(one.jpeg, other.jpeg) === 0;
  return 'missing' in other && one.missing === other.missing;
}

/** The host's second connection, so that no command or heartbeat queues behind a picture. */
export class FrameLink {
  private readonly feeds = new Map<string, Feed>();

  constructor(private readonly socket: Socket<Record<string, never>, FramesToServer>) {}

  /** Sends the lease's frames for a few seconds more. A still screen is sent only once for each such order. */
  watch(leaseId: string, onlookers: Onlookers): void {
    if (!this.socket.active) this.socket.connect();
    const feed = this.feeds.get(leaseId);
    if (!feed) return void this.serve(leaseId, onlookers);
    feed.lapse.refresh();
    feed.last = undefined;
  }

  close(): void {
    this.socket.disconnect();
  }

  private async serve(leaseId: string, onlookers: Onlookers): Promise<void> {
    const { socket, feeds } = this;
    const unwatched = new AbortController();
    const stop = (): void => {
      clearTimeout(feed.lapse);
      unwatched.abort();
      feeds.delete(leaseId);
      if (feeds.size === 0) this.close();
    };
    const feed: Feed = {
      sender: new FrameSender(async (frame) => {
        // socket.io would keep it for the next connection, which may be hours away.
        if (socket.connected) await (socket as Socket).emitWithAck('frame', leaseId, frame);
        else feed.last = undefined;
      }),
      lapse: setTimeout(stop, WATCH_LAPSE_MS).unref(),
    };
    feeds.set(leaseId, feed);
    await onlookers.show(
      {
        frame(frame) {
          if (feed.last && isSame(frame, feed.last)) return;
          feed.last = frame;
          feed.sender.send(frame);
        },
        caption: (caption) => void (socket.connected && socket.emit('caption', leaseId, caption)),
      },
      unwatched.signal,
    );
    if (!unwatched.signal.aborted) stop();
  }
}
