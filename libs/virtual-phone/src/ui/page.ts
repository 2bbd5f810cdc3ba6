import type { OpenPage, Page, Tab } from '../model/app.js';
import { filling, rect } from '../model/geometry.js';
import type { View } from '../model/view.js';
import { Column } from './column.js';
import { icon } from './icons.js';
import { centredText, drawText, textWidth, type TextStyle } from './text.js';
import { box, COLOURS, moved, type Ui } from './theme.js';

const NAV_BAR_HEIGHT = 44;
const TAB_BAR_HEIGHT = 49;
const BAR_FILL = '#f9f9fb';

export function navBarBottom({ display }: Ui): number {
  return display.safe.top + NAV_BAR_HEIGHT;
}

export function tabBarTop({ display }: Ui): number {
  return display.height - display.safe.bottom - TAB_BAR_HEIGHT;
}

/** The title of the page behind, if it is short. */
function backLabel({ run }: Ui, { title }: Page): string {
  if (title && title.length <= 10) return title;
  return run.options.language === 'de' ? 'Zurück' : 'Back';
}

function navBar(ui: Ui, title: string, { action }: Page, previous: Page | undefined): View {
  const { width, safe } = ui.display;
  const style: TextStyle = { colour: ui.accent };
  const children: View[] = [];
  if (previous) {
    const label = backLabel(ui, previous);
    children.push({
      role: 'button',
      name: 'back',
      label,
      frame: rect(safe.side, 0, Math.ceil(textWidth(label, style)) + 36, NAV_BAR_HEIGHT),
      paint: () => moved(6, 11, icon('back', 22, ui.accent)) + drawText(label, 28, NAV_BAR_HEIGHT / 2, style),
      onTap: () => ui.run.pop(),
    });
  }
  children.push(centredText(title, width, NAV_BAR_HEIGHT, { weight: 600 }));
  if (action) {
    const room = Math.ceil(textWidth(action.label, style)) + 20;
    const frame = rect(width - safe.side - 8 - room, 0, room, NAV_BAR_HEIGHT);
    children.push({
      role: 'button',
      ...action,
      frame,
      children: [centredText(action.label, room, NAV_BAR_HEIGHT, style)],
    });
  }
  const paint = (): string =>
    moved(0, -safe.top, box(width, navBarBottom(ui), BAR_FILL)) +
    moved(0, NAV_BAR_HEIGHT - 0.5, box(width, 0.5, COLOURS.line));
  const frame = rect(0, safe.top, width, NAV_BAR_HEIGHT);
  return { role: 'navBar', name: 'navBar', label: title, frame, solid: true, paint, children };
}

function tabBar(ui: Ui, tabs: Tab[]): View {
  const { width, height, safe } = ui.display;
  const step = Math.floor((width - 2 * safe.side) / tabs.length);
  const children = tabs.map(({ icon: name, ...tab }, index): View => {
    const colour = tab.selected ? ui.accent : COLOURS.muted;
    return {
      role: 'button',
      ...tab,
      frame: rect(safe.side + index * step + 2, 1, step - 4, TAB_BAR_HEIGHT - 1),
      paint: () =>
        moved(step / 2 - 15, 5, icon(name, 26, colour)) +
        drawText(tab.label, step / 2 - 2, 40, { size: 11, weight: 600, align: 'middle', colour }),
    };
  });
  const frame = rect(0, tabBarTop(ui), width, height - tabBarTop(ui));
  const paint = (): string => box(width, frame.height, BAR_FILL) + box(width, 0.5, COLOURS.line);
  return { role: 'tabBar', name: 'tabBar', frame, solid: true, paint, children };
}

/** The content fills the screen and runs beneath the bars; insets let all of it scroll clear of them. */
function content(ui: Ui, { page, scroller }: OpenPage): View {
  const { display } = ui;
  const { offset } = scroller;
  const column = new Column(ui, (page.title === undefined ? display.safe.top : navBarBottom(ui)) + 16, offset);
  page.body(column);
  const frame = filling(display);
  if (page.kind === 'fixed') return { role: 'group', frame, children: column.views };

  const barInset = page.tabs ? display.height - tabBarTop(ui) : display.safe.bottom;
  scroller.range = Math.max(0, column.y + (ui.run.focus ? display.keyboardHeight : barInset) - display.height);
  if (scroller.range < offset) return content(ui, { page, scroller });
  return { role: page.kind, frame, scroller, children: column.views };
}

export function pageView(ui: Ui, open: OpenPage, previous: Page | undefined, x: number): View {
  const { page } = open;
  const { width, height } = ui.display;
  const children = [content(ui, open), ...(page.pinned?.(ui) ?? [])];
  if (page.title !== undefined) children.push(navBar(ui, page.title, page, previous));
  if (page.tabs) children.push(tabBar(ui, page.tabs));
  const frame = rect(Math.round(x), 0, width, height);
  return { role: 'page', name: page.name, frame, solid: true, paint: () => box(width, height, COLOURS.page), children };
}
