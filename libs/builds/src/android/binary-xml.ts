// Android's compiled XML (libs/androidfw/include/androidfw/ResourceTypes.h). The server reads whatever is uploaded, and
// adbkit-apkreader never returns from a chunk of size 0. Here every step moves on, and only what is asked for is read.
const CHUNK = { strings: 0x0001, document: 0x0003, start: 0x0102, end: 0x0103 };
const VALUE = { string: 0x03, firstInt: 0x10, lastInt: 0x1f };
const HEADER_BYTES = 8;
const UTF8_FLAG = 0x100;
const NO_NAMESPACE = -1;
/** Longer than any name or value that is looked at. */
const LONGEST_STRING = 1000;

/** By name. One with a namespace is `android:NAME`. A reference to a resource has no value. */
export type Attributes = Map<string, string | number | undefined>;

function* chunksOf(xml: Buffer): Generator<Buffer> {
  if (xml.readUInt16LE(0) !== CHUNK.document) throw new RangeError('not compiled XML');
  for (let start = xml.readUInt16LE(2); start + HEADER_BYTES <= xml.length;) {
    const size = xml.readUInt32LE(start + 4);
    if (size < HEADER_BYTES) throw new RangeError('a chunk is smaller than its header');
    yield xml.subarray(start, (start += size));
  }
}

/** A length takes one unit, or two if the first has its top bit set. Gives it, and where it ends. */
function lengthAt(pool: Buffer, at: number, unit: 1 | 2): [length: number, end: number] {
  const top = 2 ** (8 * unit - 1);
  const first = pool.readUIntLE(at, unit);
  return first < top ? [first, at + unit] : [(first - top) * 2 * top + pool.readUIntLE(at + unit, unit), at + 2 * unit];
}

function stringAt(pool: Buffer, index: number): string {
  const at = pool.readUInt32LE(20) + pool.readUInt32LE(pool.readUInt16LE(2) + 4 * index);
  if (pool.readUInt32LE(16) & UTF8_FLAG) {
    // Its length in characters comes first, and then that in bytes.
    const [bytes, start] = lengthAt(pool, lengthAt(pool, at, 1)[1], 1);
    return pool.toString('utf8', start, start + Math.min(bytes, LONGEST_STRING));
  }
  const [units, start] = lengthAt(pool, at, 2);
  return pool.toString('utf16le', start, start + 2 * Math.min(units, LONGEST_STRING));
}

function attributesOf(element: Buffer, pool: Buffer): Attributes {
  const attributes: Attributes = new Map();
  for (let index = 0; index < element.readUInt16LE(12); index++) {
    const attribute = element.subarray(element.readUInt16LE(8) + index * element.readUInt16LE(10));
    const prefix = attribute.readInt32LE(0) === NO_NAMESPACE ? '' : 'android:';
    const name = prefix + stringAt(pool, attribute.readUInt32LE(4));
    const [raw, type, data] = [attribute.readInt32LE(8), attribute.readUInt8(15), attribute.readInt32LE(16)];
    const number = type >= VALUE.firstInt && type <= VALUE.lastInt ? data : undefined;
    // Android takes the first of a name, and a string's raw text before its typed one.
    if (attributes.has(name)) continue;
    attributes.set(name, type === VALUE.string ? stringAt(pool, raw < 0 ? data : raw) : number);
  }
  return attributes;
}

/** Of the root and its children, the first element of each wanted name. @throws RangeError if it is damaged */
export function topElements(xml: Buffer, wanted: string[]): Map<string, Attributes> {
  const found = new Map<string, Attributes>();
  let pool: Buffer | undefined;
  let depth = 0;
  for (const chunk of chunksOf(xml)) {
    const type = chunk.readUInt16LE(0);
    if (type === CHUNK.strings && depth === 0) pool = chunk;
    if (type === CHUNK.end && --depth === 0) break;
    if (type !== CHUNK.start || ++depth > 2 || !pool) continue;
    const element = chunk.subarray(chunk.readUInt16LE(2));
    const name = stringAt(pool, element.readUInt32LE(4));
    if (wanted.includes(name) && !found.has(name)) found.set(name, attributesOf(element, pool));
  }
  return found;
}
