import type { Rect } from '#contract';
import type { Screen } from '#screen';
import { Frame, type Stream } from '../seeing/stream.js';

/** Something that only the picture shows: a text read from it, or a region that looks like a control. */
export interface PictureItem {
  ref: string;
  text?: string;
  frame: Rect;
}

/** What the caller was last told. Changes are told against it, and touches by position are checked against it. */
export class LastAnswer {
  screen?: Screen;
  /** False once the phone has been acted on with no answer that shows the result. */
  isCurrent = false;
  /** The stream runs a little behind the tree, so either of the frames around the answer may be its likeness. */
  streamFrames: Promise<Frame | undefined>[] = [];
  screenshot?: Frame;
  /** What the newest reading of the picture found, and that picture. */
  items?: { list: PictureItem[]; screenshot: Frame };
  private itemsNumbered = 0;

  constructor(private readonly stream: Stream) {}

  record(screen: Screen, screenshot?: Buffer): void {
    this.screen = screen;
    this.isCurrent = true;
    this.streamFrames = [Promise.resolve(this.stream.latest), this.stream.next()];
    this.screenshot = screenshot && new Frame(screenshot);
  }

  /** Numbers are never used twice, so an old ref cannot land on a new item. */
  recordItems(found: Omit<PictureItem, 'ref'>[], screenshot: Buffer): PictureItem[] {
    const list = found.map((item) => ({ ...item, ref: `o${++this.itemsNumbered}` }));
    this.items = { list, screenshot: new Frame(screenshot) };
    return list;
  }
}
