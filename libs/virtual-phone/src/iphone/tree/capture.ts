import { SaxesParser } from 'saxes';
import { isEmpty, rect, type Point } from '../../model/geometry.js';
import type { Hardware } from '../../model/hardware.js';
import type { Role, View } from '../../model/view.js';
import { drawText, fitting } from '../../ui/text.js';
import { box, COLOURS } from '../../ui/theme.js';
import { IPHONE } from '../hardware.js';
import { TYPE_PREFIX, type Draft } from './element.js';

/** A saved page source as a screen. Its elements are reported as they were saved. */
export interface Capture {
  appId: string;
  application: Draft;
  window: View;
  hardware: Hardware;
}

const MAX_DEPTH = 1000;

const CONTROL_ROLES: Partial<Record<string, Role>> = {
  Button: 'button',
  Link: 'button',
  Cell: 'cell',
  TextField: 'field',
  TextView: 'field',
  SecureTextField: 'secureField',
  SearchField: 'searchField',
  Switch: 'switch',
  Slider: 'slider',
  PickerWheel: 'wheel',
  Icon: 'appIcon',
  Key: 'key',
};

/** These lie on top of their siblings, wherever they stand in the document. */
const RAISED_ROLES: Partial<Record<string, Role>> = {
  NavigationBar: 'navBar',
  TabBar: 'tabBar',
  Toolbar: 'tabBar',
  Alert: 'alert',
  Keyboard: 'keyboard',
};

function parse(xml: string): { application: Draft; appId?: string } {
  const top: Draft[] = [];
  const open = [top];
  let appId: string | undefined;
  const parser = new SaxesParser();
  parser.on('opentag', (tag) => {
    if (!tag.name.startsWith(TYPE_PREFIX)) return;
    if (open.length > MAX_DEPTH) throw new Error(`It is nested deeper than ${MAX_DEPTH} levels.`);
    const { name, label, value, placeholderValue, traits, bundleId, ...flags } = tag.attributes;
    const measure = (attribute: string): number => Number(flags[attribute]) || 0;
    const children: Draft[] = [];
    appId ??= bundleId;
    open.at(-1)?.push({
      type: tag.name.slice(TYPE_PREFIX.length),
      frame: rect(measure('x'), measure('y'), measure('width'), measure('height')),
      identifier: name === label ? undefined : name,
      label,
      value,
      placeholder: placeholderValue,
      traits,
      children,
      disabled: flags.enabled === 'false',
      accessible: flags.accessible === 'true',
      visible: flags.visible !== 'false',
    });
    open.push(children);
  });
  parser.on('closetag', ({ name }) => name.startsWith(TYPE_PREFIX) && open.pop());
  parser.write(xml).close();
  const [application] = top;
  if (!application) throw new Error(`It has no ${TYPE_PREFIX} element.`);
  return { application, appId };
}

function paintOf({ type, frame, label, value, children }: Draft): string {
  const { width, height } = frame;
  if (RAISED_ROLES[type]) return box(width, height, COLOURS.page);
  const outline = CONTROL_ROLES[type] ? box(width, height, 'none', 4, `stroke="${COLOURS.line}"`) : '';
  const text = children?.length || type === 'Other' || type === 'Image' ? '' : ((label || value) ?? '');
  const style = { size: Math.max(1, Math.min(15, height * 0.8)) };
  return outline + drawText(text.slice(0, fitting(text, width * 1.1, style)), 0, height / 2, style);
}

function viewOf(draft: Draft, origin: Point, inControl: boolean): View {
  const { type, frame, label, value, disabled, visible } = draft;
  // A row's chevron is a disabled button that lets touches through to the row.
  const control = inControl && disabled ? undefined : CONTROL_ROLES[type];
  const raised = RAISED_ROLES[type];
  const drafts = draft.children ?? [];
  const ordered = [
    ...drafts.filter((child) => !RAISED_ROLES[child.type]),
    ...drafts.filter((child) => RAISED_ROLES[child.type]),
  ];
  // Apps make plain texts and views touchable, and a page source does not say which.
  const mayBeTouchable = !inControl && Boolean(label) && (draft.accessible || drafts.length === 0);
  const touchable = Boolean(visible) && (control !== undefined || mayBeTouchable);
  return {
    role: control ?? raised ?? (type === 'StaticText' ? 'text' : 'group'),
    frame: rect(frame.x - origin.x, frame.y - origin.y, frame.width, frame.height),
    id: draft.identifier,
    label,
    value,
    disabled,
    solid: touchable || (Boolean(visible) && raised !== undefined),
    onTap: touchable ? () => undefined : undefined,
    paint: visible ? () => paintOf(draft) : undefined,
    children: ordered.map((child) => viewOf(child, frame, inControl || control !== undefined)),
  };
}

export function readCapture(xml: string): Capture {
  let parsed;
  try {
    parsed = parse(xml);
  } catch (cause) {
    throw new Error(`The capture is not a WDA XML page source: ${(cause as Error).message}`, { cause });
  }
  const { application, appId = 'dev.tapyard.capture' } = parsed;
  // A snapshot that went wrong has no frames at all.
  const { width, height } = isEmpty(application.frame) ? IPHONE.portrait : application.frame;
  const display = { width, height, safe: { top: 0, bottom: 0, side: 0 }, keyboardHeight: 0 };
  return {
    appId,
    application,
    window: { ...viewOf(application, { x: 0, y: 0 }, false), role: 'window', name: appId },
    hardware: { ...IPHONE, portrait: display, landscape: display },
  };
}
