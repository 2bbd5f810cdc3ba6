import { startVirtualIphone } from '#virtual-phone';

export const TRAILHEAD = 'dev.tapyard.trailhead';
export const LAB = 'dev.tapyard.lab';

const started = [];
afterEach(() => Promise.all(started.splice(0).map((iphone) => iphone.close())));

export function finger(actions, id = 'finger') {
  return { type: 'pointer', id, parameters: { pointerType: 'touch' }, actions };
}

export const move = (x, y, duration = 0) => ({ type: 'pointerMove', x, y, duration });
export const pause = (duration) => ({ type: 'pause', duration });
export const DOWN = { type: 'pointerDown' };
export const UP = { type: 'pointerUp' };

export function flatten(node) {
  return [node, ...(node.children ?? []).flatMap(flatten)];
}

/** A phone with a session, and the few raw WDA requests that the specs make again and again. */
export async function connect(options = {}, capabilities = {}) {
  const iphone = await startVirtualIphone(options);
  started.push(iphone);
  const { phone } = iphone;

  async function raw(method, path, body?) {
    const response = await fetch(iphone.wdaUrl + path, { method, body: body && JSON.stringify(body) });
    return { status: response.status, ...(await response.json()) };
  }
  const { sessionId } = await raw('POST', '/session', { capabilities: { alwaysMatch: capabilities } });
  const request = (method, path, body?) => raw(method, `/session/${sessionId}${path}`, body);
  async function value(method, path, body?) {
    const reply = await request(method, path, body);
    if (reply.status !== 200) throw new Error(`${reply.value.error}: ${reply.value.message}`);
    return reply.value;
  }
  const get = (path) => value('GET', path);
  const post = (path, body = {}) => value('POST', path, body);
  const find = async (name, using = 'accessibility id') => (await post('/element', { using, value: name })).ELEMENT;
  const tapAt = ({ x, y }) => post('/actions', { actions: [finger([move(x, y), DOWN, pause(50), UP])] });
  const item = (name) => phone.truth().items.find(({ id, label }) => id === name || label === name);
  const middle = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

  return {
    ...iphone,
    ...{ sessionId, raw, request, get, post, find, tapAt, item },
    /** Taps the centre of the frame that WDA reports, whatever lies on top. */
    tap: async (name) => tapAt(middle(await get(`/element/${await find(name)}/rect`))),
    attribute: async (name, attribute) => get(`/element/${await find(name)}/attribute/${attribute}`),
    type: (text, frequency?) => post('/wda/keys', { value: [text], frequency }),
    open: (url) => post('/url', { url }),
    launch: (bundleId, launchArguments?) => post('/wda/apps/launch', { bundleId, arguments: launchArguments }),
    tree: async () => flatten(await get('/source?format=json')),
    /** Without a rest before the finger lifts, this is a fling. */
    drag: (from, to, restMs = 200) =>
      post('/actions', { actions: [finger([move(...from), DOWN, move(...to, 200), pause(restMs), UP])] }),
    lastTouch: () => phone.log.touches.at(-1),
  };
}
