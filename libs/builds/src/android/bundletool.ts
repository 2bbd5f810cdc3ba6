// An .apks file holds an app several times over, in variants that are never combined on one phone. Its table of
// contents is a BuildApksResult (bundletool, src/main/proto/commands.proto).
import { BadBuild } from '../zip.js';

export const TABLE_OF_CONTENTS = 'toc.pb';
const FIELD = { variant: 1, apkSet: 2, apk: 2, path: 2, splitMetadata: 3 };
const WIRE = { varint: 0, bytes: 2 };
const FIXED_BYTES: Record<number, number> = { 1: 8, 5: 4 };

/** The values of a Protocol Buffers message's field that holds texts or messages. */
function valuesOf(message: Buffer, field: number): Buffer[] {
  let at = 0;
  function varint(): number {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = message.readUInt8(at++);
      value += (byte & 0x7f) * 2 ** shift;
    }
    return value;
  }

  const values: Buffer[] = [];
  while (at < message.length) {
    const key = varint();
    const wire = key % 8;
    const number = wire === WIRE.varint || wire === WIRE.bytes ? varint() : 0;
    const size = wire === WIRE.bytes ? number : (FIXED_BYTES[wire] ?? 0);
    if (key === field * 8 + WIRE.bytes) values.push(message.subarray(at, at + size));
    at += size;
  }
  return values;
}

/** The files of all variants but one: the first of split APKs, which serves the oldest Android and every later one. */
export function otherVariants(table: Buffer): Set<string> {
  try {
    const variants = valuesOf(table, FIELD.variant).map((variant) =>
      valuesOf(variant, FIELD.apkSet).flatMap((set) => valuesOf(set, FIELD.apk)),
    );
    const isSplit = (apk: Buffer): boolean => valuesOf(apk, FIELD.splitMetadata).length > 0;
    const pathsOf = (apks: Buffer[] = []): string[] => apks.flatMap((apk) => valuesOf(apk, FIELD.path)).map(String);
    // Variants share the files in which they do not differ.
    const chosen = new Set(pathsOf(variants.find((apks) => apks.some(isSplit)) ?? variants[0]));
    return new Set(pathsOf(variants.flat()).filter((path) => !chosen.has(path)));
  } catch (error) {
    throw error instanceof RangeError ? new BadBuild(`its ${TABLE_OF_CONTENTS} is damaged`) : error;
  }
}
