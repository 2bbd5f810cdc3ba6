// The least that each platform takes for a build: a manifest that names an app, and no code.
import { buffer } from 'node:stream/consumers';
import { build, buildBinary } from 'plist';
import yazl from 'yazl';

function zipOf(files) {
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return buffer(zip.outputStream);
}

const u16 = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer);
const u32 = (...numbers) => Buffer.from(Int32Array.from(numbers).buffer);

function chunk(type, header, ...parts) {
  const body = Buffer.concat(parts);
  return Buffer.concat([u16(type, 8 + header.length), u32(8 + header.length + body.length), header, body]);
}

/** Android's binary XML (ResourceTypes.h), with attributes that are strings or whole numbers. */
function binaryXml(root) {
  const strings = [''];
  const indexOf = (text) => strings.push(text) - 1;
  function element([name, attributes, ...children]) {
    const written = Object.entries(attributes).map(([key, given]) => {
      const [raw, type, value] =
        typeof given === 'number' ? [-1, 0x1000, given] : [indexOf(given), 0x0300, indexOf(given)];
      return Buffer.concat([u32(-1, indexOf(key), raw), u16(8, type), u32(value)]);
    });
    const tag = u32(-1, indexOf(name));
    const start = chunk(0x0102, u32(1, -1), tag, u16(20, 20, written.length, 0, 0, 0), ...written);
    return [start, ...children.flatMap(element), chunk(0x0103, u32(1, -1), tag)];
  }
  const nodes = element(root);
  const texts = strings.map((text) => Buffer.concat([u16(text.length), Buffer.from(text, 'utf16le'), u16(0)]));
  const offsets = texts.map((_, index) => Buffer.concat(texts.slice(0, index)).length);
  const pool = chunk(0x0001, u32(texts.length, 0, 0, 28 + 4 * texts.length, 0), u32(...offsets), ...texts);
  return chunk(0x0003, Buffer.alloc(0), pool, ...nodes);
}

export const BUILDS = {
  ios: (id, name) =>
    zipOf({
      'Payload/App.app/Info.plist': buildBinary({ CFBundleIdentifier: id, CFBundleName: name }),
      'Payload/App.app/_CodeSignature/CodeResources': build({}),
    }),
  android(id, name, { hasIcon = true } = {}) {
    const launcher = [
      'intent-filter',
      {},
      ['action', { name: 'android.intent.action.MAIN' }],
      ['category', { name: 'android.intent.category.LAUNCHER' }],
    ];
    const application = [
      'application',
      { label: name },
      ['activity', { name: '.Main' }, ...(hasIcon ? [launcher] : [])],
    ];
    return zipOf({ 'AndroidManifest.xml': binaryXml(['manifest', { package: id, versionCode: 1000 }, application]) });
  },
};
