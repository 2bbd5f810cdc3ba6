import { rect, type Rect } from '../../model/geometry.js';
import { closest, type Placed, type Scene } from '../../model/scene.js';
import type { Role } from '../../model/view.js';
import type { Draft } from './element.js';

/** Whose tree is being made. Apple's own apps are UIKit's; the others have the habits of React Native. */
export interface Owner {
  name: string;
  /** SpringBoard, which owns the Home and lock screens, the status bar, banners and permission prompts. */
  system: boolean;
  builtIn: boolean;
}

const TYPES: Record<Role, [type: string, traits?: string]> = {
  window: ['Window'],
  page: ['Other'],
  group: ['Other'],
  sheet: ['Other'],
  banner: ['Other'],
  text: ['StaticText', 'StaticText'],
  image: ['Image', 'Image'],
  chevron: ['Button', 'NotEnabled, Button'],
  button: ['Button', 'Button'],
  cell: ['Cell'],
  field: ['TextField'],
  secureField: ['SecureTextField'],
  searchField: ['SearchField', 'SearchField'],
  switch: ['Switch', 'ToggleButton, Button'],
  slider: ['Slider', 'Adjustable'],
  picker: ['Picker'],
  wheel: ['PickerWheel', 'Adjustable'],
  spinner: ['ActivityIndicator'],
  appIcon: ['Icon', 'Button'],
  list: ['Table'],
  scroll: ['ScrollView'],
  navBar: ['NavigationBar'],
  tabBar: ['TabBar'],
  statusBar: ['StatusBar'],
  alert: ['Alert'],
  keyboard: ['Keyboard'],
  key: ['Key', 'PlaysSound, KeyboardKey'],
};

function other(placed: Placed, frame: Rect, more: Partial<Draft> = {}): Draft {
  return { type: 'Other', frame, placed, ...more };
}

function wrapped(levels: number, placed: Placed, children: Draft[], frame = placed.frame): Draft[] {
  return levels === 0 ? children : [other(placed, frame, { children: wrapped(levels - 1, placed, children, frame) })];
}

function scrollIndicators(placed: Placed): Draft[] {
  const { x, y, width, height } = placed.frame;
  const { scroller } = placed.view;
  const bar = (axis: 'x' | 'y', name: string, length: number, frame: Rect, thumb: Rect): Draft => {
    const range = scroller?.axis === axis ? scroller.range : 0;
    const pages = Math.ceil((length + range) / length);
    const label = `${name} scroll bar, ${pages} ${pages === 1 ? 'page' : 'pages'}`;
    const value = `${range && scroller ? Math.round((100 * scroller.offset) / range) : 0}%`;
    const children = [other(placed, thumb, { visible: false })];
    return other(placed, frame, { label, value, traits: 'Adjustable', children });
  };
  return [
    bar('y', 'Vertical', height, rect(x + width - 33, y, 30, height), rect(x + width - 6, y + 3, 3, height / 2)),
    bar('x', 'Horizontal', width, rect(x, y + height - 33, width, 30), rect(x + 3, y + height - 6, width / 2, 3)),
  ];
}

/** What each kind of view adds to, or changes in, its plain element. The shapes follow real page sources. */
function quirks(placed: Placed, plain: Draft & { children: Draft[] }, owner: Owner): Partial<Draft> {
  const { view, frame, parent } = placed;
  const { children } = plain;
  switch (view.role) {
    case 'window':
      return { children: wrapped(2, placed, children) };
    case 'page': {
      // The navigation bar comes before the content that it lies on top of.
      const ofType = (type: string): Draft[] => children.filter((child) => child.type === type);
      const content = children.filter(({ type }) => type !== 'NavigationBar' && type !== 'TabBar');
      return { children: [...ofType('NavigationBar'), ...wrapped(4, placed, content), ...ofType('TabBar')] };
    }
    case 'text': {
      const text = { value: view.label, accessible: true };
      const doubled = !owner.builtIn && ['scroll', 'list', 'group', 'sheet'].includes(parent?.view.role ?? '');
      const inner = { ...plain, ...text, identifier: undefined, identity: undefined };
      return doubled ? { value: view.label, children: [inner] } : text;
    }
    case 'button':
      return { accessible: true, value: view.selected ? '1' : undefined };
    case 'cell': {
      const separator = other(placed, rect(frame.x + 16, frame.y + frame.height - 1, frame.width - 16, 1));
      const value = children.find(({ type }) => type === 'Switch')?.value;
      const own = owner.builtIn ? { value, accessible: true } : { label: undefined };
      return { ...own, children: [other(placed, frame), ...children, separator] };
    }
    case 'chevron':
      return { identifier: 'chevron', label: 'chevron', disabled: true };
    case 'field':
    case 'secureField':
    case 'searchField':
      return { accessible: true, label: view.label ?? '', value: view.value || view.placeholder };
    case 'switch':
      return { accessible: true, value: view.value === 'on' ? '1' : '0' };
    case 'spinner':
      return { accessible: true, value: '1' };
    case 'list':
      return { children: [...children, ...scrollIndicators(placed)] };
    case 'scroll': {
      const content = { ...frame };
      if (view.scroller) {
        content[view.scroller.axis] -= view.scroller.offset;
        content[view.scroller.axis === 'y' ? 'height' : 'width'] += view.scroller.range;
      }
      return { children: [...wrapped(2, placed, children, content), ...scrollIndicators(placed)] };
    }
    case 'navBar':
      return { identifier: view.label, label: undefined };
    case 'tabBar':
      return { label: 'Tab Bar', children: wrapped(1, placed, children) };
    case 'alert':
      return { children: wrapped(3, placed, children) };
    case 'sheet':
      return { children: wrapped(2, placed, children) };
    case 'banner': {
      const identifier = 'NotificationShortLookView';
      const platter = other(placed, frame, { identifier: 'ShortLook.Platter', children });
      const look = other(placed, frame, { identifier, label: view.label, accessible: true, children: [platter] });
      return { label: 'Notification', children: wrapped(1, placed, [look]) };
    }
    case 'keyboard': {
      const layout = other(placed, frame, { identifier: 'UIKeyboardLayoutStar Preview', children });
      return { children: wrapped(1, placed, [layout]) };
    }
    case 'key':
      if (view.name !== 'returnKey') return { accessible: true };
      return {
        type: 'Button',
        accessible: true,
        identifier: view.label?.replace(/^./, (first) => first.toUpperCase()),
      };
    default:
      return { accessible: view.label !== undefined || view.value !== undefined };
  }
}

function identityOf(placed: Placed): string | undefined {
  const recycled = closest(placed, ({ slot }) => slot !== undefined);
  if (!recycled) return placed.key;
  return recycled === placed ? `${placed.parent?.key}/slot${placed.view.slot}` : undefined;
}

function draftsOf(views: Placed[], owner: Owner): Draft[] {
  return views
    .filter(({ view }) => !view.undisclosed)
    .map((placed) => {
      const { id, label, value, placeholder, disabled, selected, role } = placed.view;
      const [type, traits] = TYPES[role];
      const plain = {
        type,
        placed,
        frame: placed.frame,
        identity: identityOf(placed),
        identifier: id,
        label,
        value,
        placeholder,
        disabled,
        selected,
        traits: [selected && 'Selected', disabled && 'NotEnabled', traits].filter(Boolean).join(', '),
        children: draftsOf(placed.children, owner),
      };
      return { ...plain, ...quirks(placed, plain, owner) };
    });
}

export function applicationDraft(scene: Scene, owner: Owner): Draft {
  const frame = rect(0, 0, scene.size.width, scene.size.height);
  const windows = scene.windows.filter(({ view }) => Boolean(view.system) === owner.system);
  const emptyWindow: Draft = { type: 'Window', frame, children: [{ type: 'Other', frame }] };
  const children = draftsOf(windows, owner).toSpliced(1, 0, emptyWindow);
  return { type: 'Application', identity: 'application', label: owner.name, frame, visible: true, children };
}
