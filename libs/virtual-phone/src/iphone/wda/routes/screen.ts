import type { Size } from '../../../model/geometry.js';
import { COSTLY_ATTRIBUTES } from '../../tree/attributes.js';
import type { Element } from '../../tree/element.js';
import { jsonSource, xmlSource } from '../../tree/source.js';
import { WdaError } from '../errors.js';
import { eitherWay, inSession, Serialised, standalone, type OpenCall, type Route } from '../route.js';

/** The last page source made from each tree. A still screen keeps its tree. */
const sources = new WeakMap<Element, { request: string; source: Serialised; elements: number }>();

async function pageSource({ wda, session, query }: OpenCall): Promise<Serialised> {
  const { settings, profile } = wda;
  const app = wda.activeApplication(session);
  const format = (query.get('format') ?? 'xml').toLowerCase();
  if (format === 'description')
    throw new WdaError('unsupported operation', 'The virtual iPhone has no description format');
  if (format !== 'xml' && format !== 'json') {
    throw new WdaError(
      'invalid argument',
      `Unknown source format '${format}'. Only xml, json and description source formats are supported.`,
    );
  }
  // XML ignores the case of the names and waits for animations (FBXPath.m); JSON does neither.
  const names = query.get('excluded_attributes') ?? '';
  const excluded = (format === 'xml' ? names.toLowerCase() : names).split(',');
  if (format === 'json' || !settings.includeHittableInPageSource) excluded.push('hittable');
  if (format === 'xml') await wda.awaitIdle(settings.animationCoolOffTimeout);

  const root = await wda.snapshot(app, profile.snapshotMs);
  const request = `${format} ${excluded.join()}`;
  let made = sources.get(root);
  if (made?.request !== request) {
    const value = format === 'xml' ? xmlSource(root, excluded, app) : jsonSource(root, excluded);
    made = { request, source: new Serialised(JSON.stringify(value)), elements: root.descendants([root]).length };
    sources.set(root, made);
  }
  const costly = COSTLY_ATTRIBUTES.filter((name) => !excluded.includes(name));
  await wda.spend(costly.length * made.elements * profile.costlyAttributeMs);
  return made.source;
}

async function screenshot({ wda }: OpenCall): Promise<string> {
  const [png] = await Promise.all([wda.camera.png(), wda.spend(wda.profile.screenshotMs)]);
  return png.toString('base64');
}

function screen({ wda }: OpenCall): unknown {
  const { width, height, safe } = wda.phone.display;
  return {
    screenSize: { width, height },
    statusBarSize: { width: safe.top ? width : 0, height: safe.top },
    displayId: 1,
    scale: wda.phone.spec.hardware.scale,
  };
}

function screens({ wda }: OpenCall): unknown {
  const { scale, portrait } = wda.phone.spec.hardware;
  const bounds = { x: 0, y: 0, width: portrait.width * scale, height: portrait.height * scale };
  return [{ displayId: 1, isMain: true, scale, bounds, traits: 0 }];
}

async function windowSize({ wda, session }: OpenCall): Promise<Size> {
  const { frame } = await wda.snapshot(wda.activeApplication(session), wda.profile.elementMs);
  return { width: frame.width, height: frame.height };
}

export const screenRoutes: Route[] = [
  eitherWay('GET /source', pageSource),
  standalone(eitherWay('GET /screenshot', screenshot)),
  eitherWay('GET /wda/screen', screen),
  standalone(eitherWay('GET /wda/screens', screens)),
  eitherWay('GET /window/size', windowSize),
  inSession('GET /window/rect', async (call) => ({ x: 0, y: 0, ...(await windowSize(call)) })),
];
