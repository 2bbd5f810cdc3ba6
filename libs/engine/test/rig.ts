import { attachBareWda } from '#drivers';
import { Engine } from '#engine';
import { startVirtualIphone } from '#virtual-phone';
import { Ocr } from '#vision';

/** An engine on a virtual iPhone, through the production driver. */
export async function startRig({ apps, ...options } = {}) {
  const iphone = await startVirtualIphone(options);
  const device = attachBareWda({ name: 'phone', url: iphone.wdaUrl, mjpegUrl: iphone.mjpegUrl });
  const ended = new AbortController();
  const ocr = new Ocr();
  const pictures = new Map();
  const workspace = {
    remember: async () => {},
    readText: (...args) => ocr.read(...args),
    async savePicture(jpeg) {
      pictures.set(`${pictures.size}.jpg`, jpeg);
      return `${pictures.size - 1}.jpg`;
    },
  };
  const engine = new Engine({ driver: device.driver, workspace, apps, leaseEnded: ended.signal });
  const { phone } = iphone;

  const call = (tool, args = {}, changes = {}) =>
    engine.call({ tool, args }, { signal: ended.signal, report() {}, ...changes });
  /** The text of an answer that must not be an error. */
  async function say(tool, args) {
    const { text, isError } = await call(tool, args);
    if (isError) throw new Error(text);
    return text;
  }
  return {
    phone,
    engine,
    pictures,
    call,
    say,
    /** Opens a link, and forgets what the phone logged on the way. */
    async open(url) {
      const text = await say('open_url', { url });
      phone.log.clear();
      return text;
    },
    /** The id, or else the label, of what took each touch that was not a drag. */
    taps: () => phone.log.touches.filter(({ kind }) => kind !== 'swipe').map(({ view }) => view?.id ?? view?.label),
    valueOf: (id) => phone.truth().items.find((item) => item.id === id).value,
    async close() {
      ended.abort();
      ocr.close();
      await device.close();
      await iphone.close();
    },
  };
}

/** Gives each test of the file a new rig. */
export function useRig(options) {
  const rig = {};
  beforeEach(async () => Object.assign(rig, await startRig(options)));
  afterEach(() => rig.close());
  return rig;
}

export const refOf = (text, label) => text.match(new RegExp(`([eo]\\d+) [^\\n]*"${label}"`))[1];
