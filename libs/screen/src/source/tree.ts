import type { Rect } from '#contract';
import { area, intersect } from '../geometry.js';
import type { Role, Screen, Scroller } from '../model.js';

/** The part that a container plays in the screen. */
export type Part =
  | 'nav_bar'
  | 'tab_bar'
  | 'toolbar'
  | 'keyboard'
  | 'banner'
  | 'alert'
  | 'sheet'
  /** A side panel that is either open over its page or shut beneath it: the source does not say which. */
  | 'drawer'
  /** The dimmed area around a sheet, where a touch dismisses it. */
  | 'scrim'
  | 'spinner'
  /** Draws by itself, so that an empty one may still be full of things to see. */
  | 'surface'
  /** Never listed, with all that it holds: the status bar, scroll indicators, chevrons. */
  | 'chrome';

/** A node of any dialect. Frames are in points. */
export interface Node {
  type: string;
  /** The phone's own name for it: WDA's `name`, or the whole resource id. */
  name?: string;
  id?: string;
  role?: Role;
  part?: Part;
  /** Words that are drawn. */
  text?: string;
  /** Words for a screen reader, which may or may not be drawn. */
  label?: string;
  /** Words that are worth showing only when its control has no others, such as the name of a symbol. */
  hint?: string;
  value?: string;
  multiline?: boolean;
  checked?: boolean;
  enabled: boolean;
  selected: boolean;
  focused: boolean;
  /** It looks like a control but leaves touches to the control around it, if there is one. */
  passive?: boolean;
  /** Present when it scrolls, with whatever the platform tells outright. */
  scrolls?: { recycles: boolean; axis?: Scroller['axis']; more?: Partial<Scroller['more']> };
  frame: Rect;
  /** From back to front. */
  children: Node[];
}

export interface Tree extends Pick<Screen, 'app' | 'otherApps' | 'locked' | 'needsPerson'> {
  root: Node;
  bounds: Rect;
  /** What is in front is drawn by the system, and not by an app. */
  bySystem: boolean;
  /** Where the system takes a touch for itself: the home-gesture strip. */
  gestureStrip?: Rect;
  /** Where a touch on scrolled content would go to the status bar. */
  statusStrip?: Rect;
  /** On iOS any view may swallow a touch; on Android one that is not clickable lets it through. */
  plainViewsTakeTouches: boolean;
  /** Android lists children by position, and only some sources add the order in which they are drawn. */
  orderIsSure: boolean;
  broken: boolean;
}

export function findNode(node: Node, test: (node: Node) => boolean): Node | undefined {
  if (test(node)) return node;
  for (const child of node.children) {
    const found = findNode(child, test);
    if (found) return found;
  }
  return undefined;
}

export function plainNode(type: string, frame: Rect, children: Node[]): Node {
  return { type, frame, children, enabled: true, selected: false, focused: false };
}

export function spans(frame: Rect, bounds: Rect): boolean {
  return area(intersect(frame, bounds)) >= 0.85 * area(bounds);
}

const FARTHEST = 1e7;

/** WDA writes `inf`, or the largest double, for a view that has no place. */
export function toCoordinate(text: string | undefined): number {
  const number = Number(text);
  return Math.abs(number) < FARTHEST ? number : 0;
}

const ASKS_FOR_PASSWORD =
  /^[^\d•]*(\b(pass(word|code|phrase|wort)|pin|required|optional|contraseña|senha|mot de passe)\b|пароль|密码|密碼|パスワード|비밀번호)[^\d•]*$/i;

/**
 * An empty field reports its placeholder as its content, and older sources do not say what the placeholder is.
 * A password's content is then shown only if it reads as a prompt.
 */
export function fillInput(node: Node, content: string | undefined, placeholder: string | undefined): void {
  const secret = node.role === 'password';
  const prompts = secret && placeholder === undefined && ASKS_FOR_PASSWORD.test(content?.slice(0, 200) ?? '');
  node.text = prompts ? content : placeholder;
  if (!content || content.trim() === node.text?.trim()) return;
  node.value = secret ? '•'.repeat([...content].length) : content;
  for (const key of ['label', 'name', 'id'] as const) {
    if (secret && node[key] === content) node[key] = undefined;
  }
}
