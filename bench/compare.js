// Times a visual check's own work on a 1179×2556 screenshot of the virtual iPhone. Usage: node bench/compare.js [rounds]
// "comparison" begins with the phone's PNG and a decoded reference, and ends with the verdict and the changed areas. It
// is paid at each look. Decoding the reference is paid once a check, and drawing the difference once a failure.
// Taking the screenshot, fetching the reference and storing pictures are not timed.
import sharp from 'sharp';
import { startVirtualIphone } from '#virtual-phone';
import { asReference, compareScreenshot, decodePicture, differenceOf, drawDifference } from '#vision';
import { percentile, repeat, timed } from './timing.js';

const ROUNDS = Number(process.argv[2] ?? 50);
const SCREEN = { width: 393, height: 852 };
const STATUS_BAR = [{ x: 0, y: 0, width: 393, height: 47 }];

const virtual = await startVirtualIphone({});
const { value } = await (await fetch(`${virtual.wdaUrl}/screenshot`)).json();
await virtual.close();
const home = Buffer.from(value, 'base64');
const { width, height } = await sharp(home).metadata();
if (width !== 1179 || height !== 2556) throw new Error(`The screenshot is ${width}×${height}.`);

const button = { create: { width: 900, height: 150, channels: 3, background: '#f0f' } };
const noise = { type: 'gaussian', mean: 128, sigma: 30 };
const screenshots = {
  'the same screen': home,
  'one button changed': await sharp(home)
    .composite([{ input: button }])
    .png()
    .toBuffer(),
  'every pixel changed': await sharp(home).negate({ alpha: false }).png().toBuffer(),
  'noise, harder than any photograph': await sharp({ create: { width, height, channels: 3, noise } })
    .png()
    .toBuffer(),
};

const figures = {};
async function measure(what, action) {
  const times = await repeat(ROUNDS, async () => (await timed(what, action)).ms);
  figures[what] = { 'median ms': percentile(times, 0.5), 'p95 ms': percentile(times, 0.95) };
}

const stored = await asReference(home);
const reference = await decodePicture(stored);
for (const [name, png] of Object.entries(screenshots)) {
  const compare = () => compareScreenshot(reference, png, SCREEN, STATUS_BAR);
  const { actual, changed } = await compare();
  if ((changed === 0) !== (png === home)) throw new Error(`${name}: ${changed} pixels differ.`);
  await measure(`comparison: ${name}`, compare);
  await measure(`its pixels alone: ${name}`, () => differenceOf(reference, actual, SCREEN, STATUS_BAR));
}
await measure('decoding the reference', () => decodePicture(stored));
const difference = await compareScreenshot(reference, screenshots['one button changed'], SCREEN, STATUS_BAR);
await measure('drawing the difference', () => drawDifference(difference));
console.table(figures);
