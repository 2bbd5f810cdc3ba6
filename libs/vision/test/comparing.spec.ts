import sharp from 'sharp';
import { compareScreenshot, decodePicture, drawDifference } from '#vision';

const SCREEN = { width: 100, height: 200 };

function picture(patches = [], size = SCREEN) {
  const layers = patches.map(({ x, y, width, height, colour }) => ({
    input: { create: { width, height, channels: 3, background: { r: 100, g: 100, b: 100, ...colour } } },
    left: x,
    top: y,
  }));
  return sharp({ create: { ...size, channels: 3, background: { r: 100, g: 100, b: 100 } } })
    .composite(layers)
    .png()
    .toBuffer();
}

async function compare(patches, ignored = [], size = SCREEN) {
  return compareScreenshot(await decodePicture(await picture()), await picture(patches, size), SCREEN, ignored);
}

const AREA = { x: 10, y: 50, width: 20, height: 10 };

test.each(['r', 'g', 'b'])('a pixel differs when %s moves by 26, either way, and not by 25', async (channel) => {
  const changed = async (value) => (await compare([{ ...AREA, colour: { [channel]: value } }])).changed;
  expect(await Promise.all([74, 75, 125, 126].map(changed))).toEqual([200, 0, 0, 200]);
});

test('changes are placed, drawn in red, and not counted where areas are ignored', async () => {
  const lower = { ...AREA, y: 150 };
  const patches = [AREA, lower].map((area) => ({ ...area, colour: { g: 0 } }));
  expect((await compare(patches)).changes.map(({ frame }) => frame)).toEqual([AREA, lower]);

  const difference = await compare(patches, [AREA, AREA, { ...AREA, x: -500 }]);
  expect(difference).toMatchObject({ changed: 200, compared: 100 * 200 - 24 * 14 });
  const { pixels } = await decodePicture(await drawDifference(difference));
  const isRed = ({ x, y }) => pixels.subarray((y * 100 + x) * 3, (y * 100 + x + 1) * 3).join() === '255,0,0';
  expect([AREA, lower].map(isRed)).toEqual([false, true]);
});

test('a larger screenshot is scaled to its reference, and one of another shape is not', async () => {
  expect(await compare([], [], { width: 300, height: 600 })).toMatchObject({ changed: 0 });
  expect(await compare([], [], { width: 200, height: 100 })).toBeUndefined();
});
