// Loaded into a server before it starts. It tells its parent what the server really serves, ages links, and adds the
// socket namespace /probe, which admits whoever may view.
import { Server } from '@modelcontextprotocol/server';
import express from 'express';
import 'reflect-metadata';
import { RULE } from '../../../../dist/apps/server/src/auth/principal.js';
import { RuleGuard } from '../../../../dist/apps/server/src/auth/rule.guard.js';
import { Cluster } from '../../../../dist/apps/server/src/infrastructure/cluster.js';

const seen = { mcpMethods: new Set() };

function before(object, method, note) {
  const original = object[method];
  object[method] = function (...args) {
    note(this);
    return original.apply(this, args);
  };
}

before(express.application, 'init', (app) => (seen.app ??= app));
before(RuleGuard.prototype, 'onModuleInit', (guard) => (seen.guard = guard));
before(Server.prototype, 'connect', (server) => {
  for (const method of server._requestHandlers.keys()) seen.mcpMethods.add(method);
});
before(Cluster.prototype, 'attach', ({ sockets }) => {
  seen.sockets = sockets;
  sockets.of('/probe').use((socket, next) => {
    seen.guard.callers.admitSocket(socket, 'view').then(({ principal, revoked }) => {
      revoked.addEventListener('abort', () => socket.emit('revoked', principal.name));
      next();
    }, next);
  });
});

/** Nest registers a proxy of each handler with Express, and copies the handler's metadata onto it. */
function routes() {
  return seen.app.router.stack.flatMap(({ route, name }) => {
    if (!route) return ['router', 'mounted_app', 'serveStatic'].includes(name) ? [{ method: 'GET', path: name }] : [];
    return route.stack.map(({ method, handle }) => {
      return { method: method.toUpperCase(), path: route.path, rule: Reflect.getMetadata(RULE, handle) };
    });
  });
}

function namespaces() {
  const real = [...seen.sockets._nsps.values()].filter(({ name }) => name !== '/probe');
  const eventsOf = ({ sockets }) => new Set([...sockets.values()].flatMap((socket) => socket.eventNames()));
  return Object.fromEntries(real.map((namespace) => [namespace.name, [...eventsOf(namespace)]]));
}

/** Moves every link's end this much closer. */
async function ageLinks(seconds) {
  const { database } = seen.guard.principals;
  await database.$executeRaw`UPDATE "Link" SET "expiresAt" = "expiresAt" - make_interval(secs => ${seconds})`;
}

process.on('message', async ({ ageLinksBy }) => {
  if (ageLinksBy) await ageLinks(ageLinksBy);
  process.send({ routes: routes(), namespaces: namespaces(), mcpMethods: [...seen.mcpMethods] });
});
