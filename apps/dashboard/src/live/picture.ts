import { type RefObject, useEffect, useState } from 'react';
import { type LiveFrame, WATCH_LAPSE_MS } from '#contract';
import type { Painters } from './watching.js';

export interface Picture {
  state: 'coming' | 'shown' | 'late' | 'withheld' | 'away';
  /** Width over height. */
  ratio: number;
}

const USUAL_RATIO = 0.46;

/** Draws a device's frames on the canvas, in the order in which they came. */
export function usePicture(device: string, painters: Painters, canvas: RefObject<HTMLCanvasElement | null>): Picture {
  const [state, setState] = useState<Picture['state']>('coming');
  const [ratio, setRatio] = useState(USUAL_RATIO);
  useEffect(() => {
    let expiry: number | undefined;
    async function draw(frame: LiveFrame): Promise<void> {
      if ('missing' in frame) return setState(frame.missing);
      // This also turns the picture as its EXIF orientation says, which is how an iPhone sends a turned screen.
      const image = await createImageBitmap(new Blob([frame.jpeg], { type: 'image/jpeg' }));
      const { width, height } = image;
      const surface = canvas.current;
      if (surface && (surface.width !== width || surface.height !== height)) Object.assign(surface, { width, height });
      surface?.getContext('2d')?.drawImage(image, 0, 0);
      image.close();
      setRatio(Number((width / height).toFixed(3)));
      setState('shown');
      // Even a still screen is sent every second, so silence means that something on the way has stalled.
      clearTimeout(expiry);
      expiry = window.setTimeout(() => setState((now) => (now === 'shown' ? 'late' : now)), WATCH_LAPSE_MS);
    }
    let drawn = Promise.resolve();
    // A frame that cannot be decoded is skipped.
    painters.set(device, (frame) => (drawn = drawn.then(() => draw(frame)).catch(() => undefined)));
    return () => {
      clearTimeout(expiry);
      painters.delete(device);
    };
  }, [device, painters, canvas]);
  return { state, ratio };
}
