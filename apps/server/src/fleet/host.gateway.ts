import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Socket } from 'socket.io';
import { z } from 'zod';
import {
  describeIssues,
  eventBatchSchema,
  handshakeSchema,
  HOST_NAMESPACE,
  HOST_PROTOCOL,
  type HostToServer,
  type LinkFailure,
  progressSchema,
  type Refusal,
  registrationSchema,
} from '#contract';
import { Principals } from '../auth/principals.js';
import { Tokens } from '../auth/tokens.js';
import { INTERNAL_FAILURE } from '../http/api-error.js';
import { Cluster } from '../infrastructure/cluster.js';
import { storable } from '../infrastructure/database/database.js';
import { Log } from '../infrastructure/log.js';
import { HostJournal } from './host-journal.js';
import { HostLinks } from './host-links.js';
import { whyIncompatible } from './host-rows.js';
import { HostsService, type LinkIdentity } from './hosts.service.js';

const progressReportSchema = progressSchema.extend({ commandId: z.string().max(100) });

function refusal(code: Refusal['code'], message: string): Error {
  return Object.assign(new Error(message), { data: { code } satisfies Refusal });
}

/** The server's end of each host's link. Its one rule is checked in the handshake: a host's own credential. */
@Injectable()
export class HostGateway implements OnModuleInit {
  constructor(
    private readonly cluster: Cluster,
    private readonly tokens: Tokens,
    private readonly principals: Principals,
    private readonly hosts: HostsService,
    private readonly links: HostLinks,
    private readonly journal: HostJournal,
    private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    // A copy that was killed could not say that its links had ended.
    await this.hosts.unlink(this.cluster.isOnlyCopy ? {} : { copyId: this.cluster.copyId });
    this.cluster.sockets
      .of(HOST_NAMESPACE)
      .use((socket, next) => void this.admit(socket).then(next))
      .on('connection', (socket) => this.serve(socket, socket.data as LinkIdentity));
  }

  private async admit(socket: Socket): Promise<Error | undefined> {
    // Whatever else a later protocol changes, it says which it is in the same way.
    const greeting = handshakeSchema.partial({ bootId: true }).safeParse(socket.handshake.auth).data;
    if (!greeting) return refusal('incompatible', whyIncompatible({}));
    try {
      const host = await this.tokens.authenticate(greeting.token);
      if (!host?.hostId || !(await this.hosts.greet(host.hostId, greeting))) {
        return refusal('unauthorized', 'The farm does not know this host. Join with a join token.');
      }
      if (greeting.protocol !== HOST_PROTOCOL || greeting.bootId === undefined) {
        return refusal('incompatible', whyIncompatible(greeting));
      }
      const identity = {
        host: { ...host, hostId: host.hostId },
        linkId: socket.id,
        bootId: storable(greeting.bootId),
      };
      socket.data = identity satisfies LinkIdentity;
      return undefined;
    } catch (error) {
      this.log.failure('admitting a host', error);
      return refusal('unavailable', INTERNAL_FAILURE);
    }
  }

  private serve(socket: Socket, identity: LinkIdentity): void {
    const { linkId, bootId, host } = identity;
    const route = { hostId: host.hostId, copyId: this.cluster.copyId, linkId, bootId };
    let isRegistered = false;
    const drop = (): void => void socket.conn.close(true);

    // One message at a time, so that a link's rows change in the order in which it spoke.
    let turn: Promise<unknown> = Promise.resolve();
    const inTurn = (work: () => Promise<unknown>): void => {
      const result = turn.then(work);
      turn = result.catch(() => {});
      this.log.background('serving a host', result);
    };
    const on = <Message>(
      event: keyof HostToServer,
      schema: z.ZodType<Message>,
      handle: (message: Message, ack: (answer: object) => void) => Promise<void>,
    ): void => {
      socket.on(event, (message: unknown, callback: unknown) => {
        if (typeof callback !== 'function') return;
        const ack = callback as (answer: object) => void;
        const parsed = schema.safeParse(message);
        if (!parsed.success) return ack({ error: describeIssues(parsed.error) } satisfies LinkFailure);
        inTurn(async () => {
          if (!socket.connected) return;
          await handle(parsed.data, ack).catch((error: unknown) => {
            ack({ error: INTERNAL_FAILURE } satisfies LinkFailure);
            throw error;
          });
        });
      });
    };

    on('register', registrationSchema, async (registration, ack) => {
      ack(await this.hosts.register(identity, registration));
      isRegistered = true;
      // Only now, so that no command overtakes the welcome.
      if (socket.connected) this.links.attach(route, socket);
    });
    on('heartbeat', z.unknown(), async (_beat, ack) => {
      if (await this.hosts.heard(identity)) ack({ ok: true });
      else if (isRegistered) drop();
      else ack({ error: 'Register first.' } satisfies LinkFailure);
    });
    on('leave', z.unknown(), async (_news, ack) => {
      await this.hosts.leave(identity);
      ack({ ok: true });
    });
    on('events', eventBatchSchema, async (batch, ack) => ack(await this.journal.store(host.hostId, batch)));
    socket.on('progress', (message: unknown) => {
      const report = progressReportSchema.safeParse(message).data;
      if (!report) return;
      const { commandId, ...progress } = report;
      this.cluster.publish(`progress:${host.hostId}/${commandId}`, progress);
    });

    const unsubscribe = this.cluster.subscribe(`drop-link:${linkId}`, drop);
    const unwatch = this.principals.watch(host, drop);
    socket.on('disconnect', () => {
      unsubscribe();
      unwatch();
      this.links.detach(linkId);
      inTurn(() => this.hosts.unlink({ linkId }));
    });
  }
}
