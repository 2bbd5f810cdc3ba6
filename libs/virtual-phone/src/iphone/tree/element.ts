import { centre, contains, largest, rect, type Point, type Rect } from '../../model/geometry.js';
import { closest, type Placed, type Scene } from '../../model/scene.js';
import { takesTouches } from '../../model/view.js';

export const TYPE_PREFIX = 'XCUIElementType';

/** An element as XCTest would report it. */
export interface Draft {
  /** Without the prefix. */
  type: string;
  frame: Rect;
  /** The view that it stands for, or that it wraps or decorates. */
  placed?: Placed;
  /** Lasts as long as the native view does. Without one, an element is known by its place in its parent. */
  identity?: string;
  identifier?: string;
  label?: string;
  value?: string;
  placeholder?: string;
  traits?: string;
  disabled?: boolean;
  selected?: boolean;
  accessible?: boolean;
  /** Overrides what the geometry says. */
  visible?: boolean;
  children?: Draft[];
}

/**
 * XCTest judges visibility by asking accessibility what is at a point. So a labelled view hides what is beneath even
 * if touches pass through it, and one that accessibility does not know hides nothing even if it takes them.
 */
function hidesFromAccessibility(placed: Placed): boolean {
  const { view } = placed;
  const opaque = takesTouches(view) || view.label !== undefined || view.role === 'statusBar';
  return opaque && !closest(placed, ({ undisclosed }) => undisclosed === true);
}

/** CGRectIntegral, which WDA applies to every frame. */
function integral({ x, y, width, height }: Rect): Rect {
  return rect(
    Math.floor(x),
    Math.floor(y),
    Math.ceil(x + width) - Math.floor(x),
    Math.ceil(y + height) - Math.floor(y),
  );
}

export class Element {
  readonly identity: string;
  readonly frame: Rect;
  readonly children: Element[];
  readonly accessible: boolean;
  /** How many levels there are from here down. */
  readonly levels: number;
  private exposure?: Rect[];

  constructor(
    readonly draft: Draft,
    private readonly scene: Scene,
    levelsLeft: number,
    readonly index = 0,
    parent?: { identity: string; withinAccessible: boolean },
  ) {
    this.identity = draft.identity ?? `${parent?.identity}/${draft.type}${index}`;
    this.frame = integral(draft.frame);
    this.accessible = Boolean(draft.accessible) && !parent?.withinAccessible;
    const self = { identity: this.identity, withinAccessible: Boolean(parent?.withinAccessible) || this.accessible };
    const children = levelsLeft > 1 ? (draft.children ?? []) : [];
    this.children = children.map((child, place) => new Element(child, scene, levelsLeft - 1, place, self));
    this.levels = 1 + this.children.reduce((most, child) => Math.max(most, child.levels), 0);
  }

  get type(): string {
    return TYPE_PREFIX + this.draft.type;
  }

  get name(): string | undefined {
    return this.draft.identifier || this.draft.label || undefined;
  }

  get visible(): boolean {
    return this.draft.visible ?? (this.exposed().length > 0 || this.children.some((child) => child.visible));
  }

  /** Where XCTest taps it: the centre, or else some part that is not hidden. */
  get hitPoint(): Point {
    const middle = centre(this.frame);
    const exposed = this.exposed();
    return exposed.some((piece) => contains(piece, middle)) ? middle : centre(largest(exposed) ?? this.frame);
  }

  /** In document order, without the element itself. */
  descendants(found: Element[] = []): Element[] {
    for (const child of this.children) {
      found.push(child);
      child.descendants(found);
    }
    return found;
  }

  private exposed(): Rect[] {
    const { placed } = this.draft;
    this.exposure ??= placed ? this.scene.exposed(placed, hidesFromAccessibility) : [];
    return this.exposure;
  }
}
