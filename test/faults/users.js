// Agents and CI jobs that keep using the farm, and note what it told them.
import { setTimeout as sleep } from 'node:timers/promises';
import { MAY_HAVE_HAPPENED } from '#contract';

/** A part of the Home screen where a touch does nothing. Each tap has a point of its own, which the phone logs. */
const BLANK = { x: 40, y: 400, width: 300, height: 280 };
const REQUEST_TIMEOUT_MS = 90_000;

export class Users {
  history = { sessions: [], runs: [], taps: [], surprises: [] };
  isWorking = true;
  #points = 0;
  #names = 0;

  constructor(yard) {
    this.yard = yard;
  }

  /** Undefined when no answer came, or the farm said that it was unavailable. */
  async request(method, path, body) {
    try {
      const response = await fetch(`${this.yard.url}/api/v1/${path}`, {
        method,
        // A new connection for each, so that the balancer sends them to the copies in turn.
        headers: { connection: 'close', authorization: `Bearer ${this.yard.token}` },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
      });
      const text = await response.text();
      if (response.status === 500) this.history.surprises.push(`${method} ${path} answered ${text}`);
      if (response.status >= 500) return undefined;
      const isJson = response.headers.get('content-type')?.includes('json');
      return { status: response.status, body: isJson ? JSON.parse(text) : text };
    } catch (error) {
      if (error.name === 'TimeoutError') this.history.surprises.push(`${method} ${path} was never answered.`);
      return undefined;
    }
  }

  /** For requests that are safe to repeat. */
  async insist(method, path, body) {
    for (;;) {
      const answer = await this.request(method, path, body);
      if (answer) return answer;
      await sleep(150);
    }
  }

  #newTap() {
    const number = this.#points++;
    if (number >= BLANK.width * BLANK.height) throw new Error('The run has used up its points.');
    return {
      target: { x: BLANK.x + (number % BLANK.width), y: BLANK.y + Math.floor(number / BLANK.width) },
      force: true,
    };
  }

  /** Answers the session once it is no longer queued. */
  async lease(devices) {
    let answer = await this.insist('POST', 'sessions', { devices, name: `agent-${this.#names++}`, wait: 2 });
    if (answer.status !== 201) throw new Error(`A session was refused: ${JSON.stringify(answer.body)}`);
    const session = { id: answer.body.id, state: 'queued' };
    this.history.sessions.push(session);
    while (answer.body.state === 'queued') answer = await this.insist('GET', `sessions/${session.id}?wait=2`);
    const { state = 'unknown', reason, devices: granted = [] } = answer.body;
    return Object.assign(session, { state, reason, asked: devices.length, devices: granted.map(({ id }) => id) });
  }

  async tap(session, deviceId) {
    const args = this.#newTap();
    const answer = await this.request('POST', `sessions/${session.id}/tools/tap?device=${deviceId}`, args);
    const text = answer?.body.text ?? answer?.body.error?.message;
    let told = answer?.body.isError === false ? 'done' : 'not done';
    if (!answer || text.includes(MAY_HAVE_HAPPENED)) told = 'unknown';
    else if (text.includes('That was done')) told = 'done';
    this.history.taps.push({ ...args.target, holder: session.id, deviceId, told, text });
    return { told, code: answer?.body.code };
  }

  async agent({ between, pick, oneIn }) {
    const kinds = [{ kind: 'virtual' }, { platform: 'ios' }, { platform: 'android' }];
    while (this.isWorking) {
      const selectors = oneIn(6) ? [kinds[1], kinds[2]] : [oneIn(4) ? { id: pick(this.yard.phones).id } : pick(kinds)];
      const session = await this.lease(selectors);
      for (let taps = session.state === 'active' ? between(1, 6) : 0; taps > 0; taps--) {
        if ((await this.tap(session, pick(session.devices))).code === 'session_ended') break;
      }
      // Some end it under a call that is still running, and a few just vanish.
      const last = session.state === 'active' && oneIn(4) && this.tap(session, pick(session.devices));
      await sleep(between(0, 30));
      if (!oneIn(40)) await this.insist('DELETE', `sessions/${session.id}`);
      await last;
    }
  }

  async job({ between }) {
    while (this.isWorking) {
      const scripts = Array.from({ length: between(1, 3) }, (_, index) => ({
        name: `script-${index}`,
        steps: Array.from({ length: between(1, 4) }, () => ({ tool: 'tap', args: this.#newTap() })),
      }));
      let answer = await this.insist('POST', 'runs', { scripts, wait: 300, key: `job-${this.#names++}` });
      if (answer.status >= 300) throw new Error(`A run was refused: ${JSON.stringify(answer.body)}`);
      const run = { id: answer.body.id, state: 'queued' };
      this.history.runs.push(run);
      while (answer.status < 300 && answer.body.state !== 'finished') {
        answer = await this.insist('GET', `runs/${run.id}?wait=2`);
      }
      const report = await this.insist('GET', `runs/${run.id}/artifacts/junit.xml`);
      const verdicts = (answer.body.attempts ?? []).map(({ script, state, reason }) => ({
        name: script.name,
        state,
        reason,
      }));
      Object.assign(run, { state: answer.body.state ?? 'unknown', hasReport: report.status === 200, verdicts });
      for (const { name, steps } of scripts) {
        const hasPassed = verdicts.some((verdict) => verdict.name === name && verdict.state === 'passed');
        const told = hasPassed ? 'done' : 'unknown';
        for (const { args } of steps) this.history.taps.push({ ...args.target, holder: run.id, told });
      }
    }
  }
}
