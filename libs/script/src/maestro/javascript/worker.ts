// QuickJS, in a thread of its own: flows sleep by spinning, and the host must go on serving its other phones.
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { newQuickJSWASMModule, newVariant, RELEASE_SYNC } from 'quickjs-emscripten';
import type { Evaluation, FromWorker, WorkerSetup } from './sandbox.js';

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never };

const PAGE_BYTES = 65_536;
/** What the build of QuickJS asks for at its start. */
const INITIAL_PAGES = 256;
const STACK_BYTES = 256 * 1024;

/** What Maestro gives a flow (GraalJsEngine.kt). Its value is the function that runs one evaluation. */
const PRELUDE = `(function (send, platform, longestResult) {
  const { parse, stringify } = JSON;
  const logs = [];
  const shown = (value) => (typeof value === 'object' ? stringify(value) : String(value));
  const log = (...values) => void (logs.length < 20 && logs.push(values.map(shown).join(' ').slice(0, 500)));
  function request(method, url, options) {
    const response = parse(send(stringify({ ...options, method, url: String(url) })));
    if (response.error) throw new Error(response.error);
    return response;
  }
  const http = { request: (url, options) => request(options?.method ?? 'GET', url, options) };
  for (const method of ['get', 'post', 'put', 'delete']) http[method] = (url, options) => request(method, url, options);
  const maestro = { platform };
  Object.assign(globalThis, {
    http, maestro, output: {}, json: (text) => parse(text),
    console: { log, info: log, warn: log, error: log, debug: log },
    relativePoint: (x, y) => Math.ceil(x * 100) + '%,' + Math.ceil(y * 100) + '%',
  });
  const lasting = new Set(Object.getOwnPropertyNames(globalThis));
  // A name that was never set is undefined, and no error.
  Object.setPrototypeOf(globalThis, new Proxy(Object.prototype, { has: () => true }));
  const run = new Function('return eval(arguments[0])');
  return (text) => {
    const { source, variables, copiedText } = parse(text);
    for (const name of Object.keys(globalThis)) if (!lasting.has(name)) delete globalThis[name];
    for (const [name, value] of variables) if (!lasting.has(name)) globalThis[name] = value;
    maestro.copiedText = copiedText;
    logs.length = 0;
    try {
      const result = run(source);
      const isBare = typeof result === 'object' && result !== null && !result.toString;
      return stringify({ value: String(isBare ? '[object Object]' : result).slice(0, longestResult), logs });
    } catch (error) {
      return stringify({ error: String(error).slice(0, 500), logs });
    }
  };
})`;

const { platform, memoryBytes, longestResult, responses, bell } = workerData as WorkerSetup;

function tell(message: FromWorker): void {
  parentPort?.postMessage(message);
}

// QuickJS's own memory limit miscounts under WebAssembly, so the memory itself is what cannot grow.
const wasmMemory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: memoryBytes / PAGE_BYTES });
const context = (await newQuickJSWASMModule(newVariant(RELEASE_SYNC, { wasmMemory }))).newContext();
context.runtime.setMaxStackSize(STACK_BYTES);

const send = context.newFunction('send', (request) => {
  Atomics.store(bell, 0, 0);
  tell({ request: context.getString(request) });
  Atomics.wait(bell, 0, 0);
  return context.newString(receiveMessageOnPort(responses)?.message as string);
});
const settings = [send, context.newString(platform), context.newNumber(longestResult)];
const evaluate = context.callFunction(context.evalCode(PRELUDE).unwrap(), context.undefined, settings).unwrap();

parentPort?.on('message', (evaluation: Evaluation) => {
  const given = context.newString(JSON.stringify(evaluation));
  const answer = context.callFunction(evaluate, context.undefined, given).unwrap();
  tell({ answer: answer.consume((handle) => context.getString(handle)) });
  given.dispose();
});
tell({ answer: '' });
