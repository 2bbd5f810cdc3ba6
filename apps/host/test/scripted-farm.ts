import { once } from 'node:events';
import { createServer } from 'node:http';
import { Server } from 'socket.io';
import { HOST_NAMESPACE } from '#contract';
import { until } from '../../../test/support/shell.js';

/** The control plane's side of the host link, with every decision left to the test. */
export async function startScriptedFarm() {
  const http = createServer((request, response) => {
    request.resume();
    const isJoin = request.url.endsWith('/hosts/join');
    if (isJoin) farm.onJoin(++farm.joins, response);
    response.end(
      isJoin && response.statusCode === 200
        ? JSON.stringify({ hostId: 'host', token: 'own-token', mayEnrol: farm.mayEnrol })
        : '',
    );
  });
  const io = new Server(http);
  const farm = {
    url: '',
    joins: 0,
    onJoin: () => {},
    mayEnrol: true,
    enrolment: { mode: 'dedicated' },
    refusal: undefined,
    storesDevices: true,
    storesEvents: true,
    answersHeartbeats: true,
    graceMs: 60_000,
    holder: { epoch: 0, leaseId: undefined },
    socket: undefined,
    registrations: [],
    signingEndsAt: undefined,
    entries: [],
    events: (type) => farm.entries.map(({ event }) => event).filter((event) => event.type === type),
    send: (name, message) => farm.socket.emitWithAck(name, message),
    async reconnect() {
      const { socket } = farm;
      socket.conn.close();
      await until(() => farm.socket !== socket);
    },
    close: () => io.close(),
  };
  const hosts = io.of(HOST_NAMESPACE);
  hosts.use((_, next) => next(farm.refusal && Object.assign(new Error('No.'), { data: { code: farm.refusal } })));
  hosts.on('connection', (socket) => {
    socket.on('register', ({ devices, signingEndsAt }, ack) => {
      if (!farm.storesDevices) return ack({ error: 'No database.' });
      farm.socket = socket;
      farm.signingEndsAt = signingEndsAt;
      farm.registrations.push(devices);
      const welcomed = devices.map(({ serial }) => ({ serial, id: serial, enrolment: farm.enrolment, ...farm.holder }));
      ack({ devices: welcomed, heartbeatMs: 50, graceMs: farm.graceMs });
    });
    socket.on('leave', (_, ack) => ack({ ok: true }));
    socket.on('heartbeat', (_, ack) => ack(farm.answersHeartbeats ? { ok: true } : { error: 'No database.' }));
    socket.on('events', ({ entries }, ack) => {
      if (!farm.storesEvents) return ack({ error: 'No database.' });
      farm.entries.push(...entries.filter(({ seq }) => seq > (farm.entries.at(-1)?.seq ?? 0)));
      ack({ storedUpTo: entries.at(-1).seq });
    });
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  farm.url = `http://127.0.0.1:${http.address().port}`;
  return farm;
}
