import type { Rect } from '../../model/geometry.js';
import type { Placed } from '../../model/scene.js';

/** An AccessibilityNodeInfo. Flags that are missing are false. */
export interface Node {
  className: string;
  /** In pixels, clipped to the screen and to scrolling ancestors. Empty for a node that is off the screen. */
  bounds: Rect;
  children: Node[];
  /** The whole resource id. */
  id?: string;
  text?: string;
  description?: string;
  hint?: string;
  showingHint?: boolean;
  /** A SeekBar's position, from 0 to 100. */
  progress?: number;
  checkable?: boolean;
  checked?: boolean;
  clickable?: boolean;
  longClickable?: boolean;
  disabled?: boolean;
  focused?: boolean;
  password?: boolean;
  scrollable?: boolean;
  selected?: boolean;
  /** The view that it stands for. Layouts that only wrap have none. */
  placed?: Placed;
}

export interface Window {
  appId: string;
  /** As `dumpsys window` names it. */
  title: string;
  type: 'BASE_APPLICATION' | 'APPLICATION' | 'INPUT_METHOD' | 'STATUS_BAR' | 'NOTIFICATION_SHADE';
  /** Whether keys go to it. Exactly one window is. */
  active?: boolean;
  root: Node;
}

export function descendants(node: Node): Node[] {
  return [node, ...node.children.flatMap(descendants)];
}

export function boundsText({ x, y, width, height }: Rect): string {
  return `[${x},${y}][${x + width},${y + height}]`;
}
