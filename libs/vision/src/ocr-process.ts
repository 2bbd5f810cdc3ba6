// The child process behind `Ocr`. It answers one request at a time.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import Tesseract from 'tesseract.js';
import type { Size } from '#contract';
import { INK_SCALE, inkOnPaper } from './ink.js';
import { type Phrase, phrasesOf, type Word } from './phrases.js';
import { scaled } from './rects.js';

export interface OcrRequest {
  screenshot: Buffer;
  screen: Size;
}
export type OcrAnswer = { phrases: Phrase[] } | { error: string };

const MODEL = '@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz';

async function startTesseract(): Promise<Tesseract.Worker> {
  const langPath = dirname(createRequire(import.meta.url).resolve(MODEL));
  const worker = await Tesseract.createWorker('eng', Tesseract.OEM.LSTM_ONLY, { langPath, cacheMethod: 'none' });
  // A screen is scattered labels and no page of columns; and its ink is already dark.
  await worker.setParameters({
    tessedit_pageseg_mode: Tesseract.PSM.SPARSE_TEXT,
    tessedit_do_invert: '0',
    user_defined_dpi: '300',
  });
  return worker;
}

function toWord({ text, confidence, bbox }: Tesseract.Word): Word {
  const frame = { x: bbox.x0, y: bbox.y0, width: bbox.x1 - bbox.x0, height: bbox.y1 - bbox.y0 };
  return { text, confidence, frame: scaled(frame, 1 / INK_SCALE) };
}

const tesseract = startTesseract();

async function read({ screenshot, screen }: OcrRequest): Promise<OcrAnswer> {
  const page = await inkOnPaper(screenshot, screen);
  const { data } = await (await tesseract).recognize(page, {}, { text: false, blocks: true });
  const lines = (data.blocks ?? []).flatMap((block) => block.paragraphs).flatMap((paragraph) => paragraph.lines);
  return { phrases: phrasesOf(lines.map((line) => line.words.map(toWord))) };
}

process.on('message', (request: OcrRequest) => {
  void read(request)
    .catch((error: unknown) => ({ error: String(error) }))
    .then((answer) => process.send?.(answer));
});
process.on('disconnect', () => process.exit());
// The parent may have died while the imports above were loading.
if (!process.connected) process.exit();
