import { createRequire } from 'node:module';
import { LRUCache } from 'lru-cache';
import type { Sharp } from 'sharp';
import { isEmpty } from './geometry.js';
import type { Phone } from './phone.js';
import type { Placed, Scene } from './scene.js';

const FONT_WEIGHTS = ['400Regular', '600SemiBold', '700Bold'];
/** Enough for both phases of a caret and a whole turn of a spinner. */
const CACHED_PICTURES = 16;

type Rasteriser = (svg: Buffer) => Sharp;
let rasteriser: Promise<Rasteriser> | undefined;

async function loadRasteriser(): Promise<Rasteriser> {
  const { default: sharp } = await import('sharp');
  const require = createRequire(import.meta.url);
  for (const weight of FONT_WEIGHTS) {
    // Drawing text from a font file registers that font for the whole process, SVG included.
    const fontfile = require.resolve(`@expo-google-fonts/inter/${weight}/Inter_${weight}.ttf`);
    await sharp({ text: { text: 'a', font: 'Inter', fontfile } })
      .raw()
      .toBuffer();
  }
  return (svg) => sharp(svg).removeAlpha();
}

function draw(placed: Placed, pressed: string | undefined): string {
  const { view, frame, shown } = placed;
  const own = isEmpty(shown) ? undefined : view.paint?.();
  let svg = own ? `<g transform="translate(${frame.x} ${frame.y})">${own}</g>` : '';
  const children = placed.children.map((child) => draw(child, pressed)).join('');
  const area = `x="${frame.x}" y="${frame.y}" width="${frame.width}" height="${frame.height}"`;
  if (view.scroller) {
    svg += `<clipPath id="c${placed.order}"><rect ${area}/></clipPath><g clip-path="url(#c${placed.order})">${children}</g>`;
  } else {
    svg += children;
  }
  if (placed.key === pressed) svg += `<rect ${area} rx="10" opacity="0.14"/>`;
  return (view.opacity ?? 1) < 1 ? `<g opacity="${view.opacity}">${svg}</g>` : svg;
}

/** Takes pictures of a phone's screen, only when asked and never the same one twice in a row. */
export class Camera {
  private readonly pictures = new LRUCache<string, Promise<Buffer>>({ max: CACHED_PICTURES });
  private last?: { scene: Scene; drawing: string };

  constructor(private readonly phone: Phone) {}

  png(): Promise<Buffer> {
    return this.take(this.phone.spec.hardware.scale, 'png', (image) => image.png({ compressionLevel: 2 }));
  }

  /** `scale` is in pixels to a point, and `quality` from 1 to 100. */
  jpeg(scale: number, quality: number): Promise<Buffer> {
    return this.take(scale, `jpeg ${quality}`, (image) => image.jpeg({ quality, optimiseCoding: false }));
  }

  private take(scale: number, format: string, encode: (image: Sharp) => Sharp): Promise<Buffer> {
    const scene = this.phone.scene();
    if (this.last?.scene !== scene) {
      this.last = { scene, drawing: scene.windows.map((window) => draw(window, this.phone.pressed)).join('') };
    }
    const { width, height } = scene.size;
    const pixels = `width="${Math.ceil(width * scale)}" height="${Math.ceil(height * scale)}"`;
    const svg =
      `<svg xmlns="http://www.w3.org/2000/svg" ${pixels} viewBox="0 0 ${width} ${height}" preserveAspectRatio="none" ` +
      `font-family="Inter, sans-serif"><rect width="${width}" height="${height}" fill="#fff"/>${this.last.drawing}</svg>`;

    let picture = this.pictures.get(format + svg);
    if (!picture) {
      rasteriser ??= loadRasteriser();
      picture = rasteriser.then((rasterise) => encode(rasterise(Buffer.from(svg))).toBuffer());
      this.pictures.set(format + svg, picture);
    }
    return picture;
  }
}
