import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { z } from 'zod';
import { now, type RequestRecord } from '../../model/log.js';
import { bodyRefusal, readJson, sendJson } from '../../serving/json.js';
import { alertRoutes } from './alerts.js';
import { deviceRoutes, launchableApps } from './device.js';
import { elementRoutes } from './elements.js';
import { errorReply, invalid, RunnerError } from './errors.js';
import { gestureRoutes } from './gestures.js';
import type { Runner } from './runner.js';
import { Session } from './session.js';
import { resetForSession, updateSettings } from './settings.js';

const NO_ID = 'None';
/** ServerInitializer.java. Netty refuses more before any route sees it. */
const MAX_BODY_BYTES = 65_536;
const Fields = z.record(z.string(), z.unknown());
const NewSession = z.object({
  capabilities: z.looseObject(
    { alwaysMatch: Fields.nullish(), firstMatch: z.array(Fields).nullish() },
    "'capabilities' are mandatory for session creation",
  ),
});

const ROUTES = Object.entries({ ...deviceRoutes, ...gestureRoutes, ...elementRoutes, ...alertRoutes }).map(
  ([route, handle]) => ({ pattern: new RegExp(`^${route.replace(/:\w+/g, '([^/]+)')}$`), handle }),
);

interface Reply {
  sessionId: string | null;
  value: unknown;
}

/** A capability that has the name of a setting sets it. */
function newSession(runner: Runner, body: unknown): Reply {
  try {
    const { capabilities } = NewSession.parse(body);
    const asked = Object.entries({ ...capabilities.alwaysMatch, ...capabilities.firstMatch?.[0] });
    const plain = Object.fromEntries(asked.map(([name, value]) => [name.replace(/^appium:/, ''), value]));
    resetForSession(runner.settings);
    updateSettings(runner.settings, plain);
    runner.session = new Session(runner, plain);
    return { sessionId: runner.session.id, value: { sessionId: runner.session.id, capabilities } };
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new RunnerError('session not created', reason);
  }
}

function withoutSession(runner: Runner, route: string, body: unknown): Reply | undefined {
  const { session, android } = runner;
  if (route === 'POST /session') return newSession(runner, body);
  if (route === 'GET /sessions') {
    const value = session ? [{ id: session.id, sessionId: session.id, capabilities: session.capabilities }] : [];
    return { sessionId: NO_ID, value };
  }
  if (route === 'GET /appium/device/apps') return { sessionId: NO_ID, value: launchableApps(android) };
  if (route !== 'GET /status') return undefined;
  const server = android.packages.find('io.appium.uiautomator2.server');
  const build = { version: server?.versionName, versionCode: server?.versionCode };
  return {
    sessionId: NO_ID,
    value: { ready: true, message: 'UiAutomator2 Server is ready to accept commands', build },
  };
}

async function dispatch(runner: Runner, route: string, sessionId: string | null, body: unknown): Promise<Reply> {
  const { session, android } = runner;
  const plain = sessionId === null ? withoutSession(runner, route, body) : undefined;
  if (plain) return plain;
  const found = sessionId === null ? undefined : ROUTES.find(({ pattern }) => pattern.test(route));
  if (!found) {
    throw new RunnerError(
      'unknown command',
      'The requested resource could not be found, or a request was received using an HTTP method that is not supported by the mapped resource',
    );
  }
  if (session?.id !== sessionId) {
    throw new RunnerError('invalid session id', `The session identified by ${sessionId} is not known`);
  }
  const parameters = found.pattern.exec(route)?.slice(1) ?? [];
  return { sessionId, value: (await found.handle({ android, runner, session, body, parameters })) ?? null };
}

async function respond(runner: Runner, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { android } = runner;
  const { log, faults } = android.phone;
  const url = (request.url ?? '').replace(/^\/wd\/hub/, '');
  const [, sessionId = null, rest] = /^\/session\/([^/]+)(.*)$/.exec(url) ?? [];
  const record: RequestRecord = {
    at: now(),
    method: request.method ?? '',
    path: rest === undefined ? url : rest || '/',
  };
  log.recordRequest(record);
  if (faults.runner === 'wedged' && url !== '/status') return;
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) return void response.writeHead(413).end();

  const inputsBefore = log.inputs;
  let status = 200;
  let reply: Reply;
  try {
    const refusal = bodyRefusal(request);
    if (refusal) throw invalid(refusal);
    record.body = await readJson(request);
    await android.spend(android.profile.requestMs);
    reply = await dispatch(runner, `${record.method} ${record.path}`, sessionId, record.body);
  } catch (error) {
    const failure = errorReply(error);
    status = failure.status;
    reply = { sessionId, value: failure.value };
  }
  if (faults.takesReply(record.path, log.inputs > inputsBefore)) return void request.socket.destroy();
  Object.assign(record, { status, ms: now() - record.at });
  sendJson(response, status, JSON.stringify(reply));
}

/** It never listens: connections reach it through adbd. Unlike the real one, it keeps an idle connection for ever. */
export function createRunnerServer(runner: Runner): Server {
  const options = { keepAliveTimeout: 0, requireHostHeader: false };
  return createServer(options, (request, response) => void respond(runner, request, response));
}
