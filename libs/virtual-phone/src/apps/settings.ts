import type { App, AppRun, Page } from '../model/app.js';
import { TextInput } from '../model/text-input.js';
import type { Column } from '../ui/column.js';
import { slider } from '../ui/controls.js';
import type { Row } from '../ui/row.js';
import { COLOURS } from '../ui/theme.js';

/** A row that leads to a page, as the lists and the search both show it. */
interface Section extends Pick<Row, 'title' | 'id' | 'tile'> {
  sections?: Section[];
  body?: (column: Column, run: AppRun) => void;
}

const SMALLEST_TEXT = 0.8;
const TEXT_RANGE = 0.8;

function switchRow({ phone }: AppRun, title: string, initially = false): Row {
  const { switches } = phone.preferences;
  return {
    title,
    toggle: { value: switches.get(title) ?? initially, onChange: (value) => switches.set(title, value) },
  };
}

function switches(titles: string[], initially = false): Section['body'] {
  return (column, run) => column.rows(titles.map((title) => switchRow(run, title, initially)));
}

function about(column: Column, { phone }: AppRun): void {
  const { name, hardware } = phone.spec;
  column.rows([
    { title: 'Name', detail: name },
    { title: `${hardware.system} Version`, detail: hardware.systemVersion },
    { title: 'Model Name', detail: hardware.model },
  ]);
  column.rows([{ title: 'Applications', detail: String(phone.device.apps.length) }]);
  column.note('This phone is virtual. It is drawn and run by Tapyard.');
}

function displayAndTextSize(column: Column, run: AppRun): void {
  const { preferences } = run.phone;
  column.rows(['Bold Text', 'Button Shapes', 'On/Off Labels'].map((title) => switchRow(run, title)));
  column.caption('TEXT SIZE');
  column.add(44, (frame) =>
    slider(column.ui, frame, {
      id: 'TEXT_SIZE',
      label: 'Text Size',
      value: (preferences.textScale - SMALLEST_TEXT) / TEXT_RANGE,
      onChange: (value) => (preferences.textScale = SMALLEST_TEXT + value * TEXT_RANGE),
    }),
  );
  column.note('Apps adjust to the reading size that you choose.');
  column.rows(['Reduce Transparency', 'Increase Contrast', 'Smart Invert'].map((title) => switchRow(run, title)));
}

const GROUPS: Section[][] = [
  [
    {
      title: 'Wi-Fi',
      id: 'WIFI',
      tile: { icon: 'wifi', colour: COLOURS.system },
      body: switches(['Wi-Fi', 'Ask to Join Networks'], true),
    },
    {
      title: 'Notifications',
      id: 'NOTIFICATIONS',
      tile: { icon: 'bubble', colour: COLOURS.danger },
      body: switches(['Show Previews'], true),
    },
  ],
  [
    {
      title: 'General',
      id: 'General',
      tile: { icon: 'gear', colour: '#8e8e93' },
      sections: [
        { title: 'About', id: 'About', body: about },
        {
          title: 'Keyboard',
          id: 'Keyboard',
          body: switches(['Auto-Correction', 'Smart Punctuation', 'Character Preview']),
        },
        { title: 'Date & Time', id: 'DATE_AND_TIME', body: switches(['24-Hour Time', 'Set Automatically']) },
      ],
    },
    {
      title: 'Accessibility',
      id: 'ACCESSIBILITY',
      tile: { icon: 'person', colour: COLOURS.system },
      sections: [
        {
          title: 'Display & Text Size',
          id: 'DISPLAY_AND_TEXT',
          tile: { icon: 'text', colour: COLOURS.system },
          body: displayAndTextSize,
        },
        {
          title: 'Motion',
          id: 'MOTION_TITLE',
          tile: { icon: 'forward', colour: COLOURS.on },
          body: switches(['Reduce Motion']),
        },
      ],
    },
    {
      title: 'Privacy & Security',
      id: 'Privacy',
      tile: { icon: 'lock', colour: '#5856d6' },
      body: switches(['Location Services'], true),
    },
  ],
];

function everySection(sections: Section[]): Section[] {
  return sections.flatMap((section) => [section, ...everySection(section.sections ?? [])]);
}

function sectionRows(run: AppRun, sections: Section[]): Row[] {
  return sections.map(({ sections: inner, body, ...row }) => {
    const page: Page = {
      name: row.title,
      title: row.title,
      kind: 'list',
      body: (column) => (body ? body(column, run) : column.rows(sectionRows(run, inner ?? []))),
    };
    return { ...row, leads: true, onTap: () => run.push(page) };
  });
}

function rootPage(run: AppRun): Page {
  const search = new TextInput({ returnKey: 'search' });
  const body = (column: Column): void => {
    column.field({ role: 'searchField', label: 'Search', placeholder: 'Search', input: search });
    column.space(8);
    const wanted = search.text.trim().toLowerCase();
    if (!wanted) {
      column.rows([{ ...switchRow(run, 'Airplane Mode'), tile: { icon: 'plane', colour: '#ff9500' } }]);
      for (const group of GROUPS) column.rows(sectionRows(run, group));
      return;
    }
    const found = everySection(GROUPS.flat()).filter(({ title }) => title.toLowerCase().includes(wanted));
    column.rows(sectionRows(run, found));
    if (found.length === 0) column.note(`No Results for “${search.text}”`, { align: 'middle', lines: 2 });
  };
  return { name: 'Settings', title: 'Settings', kind: 'list', body };
}

export function settingsApp(id: string): App {
  const look = { icon: 'gear', colour: '#8e8e93', accent: COLOURS.system } as const;
  return { id, name: 'Settings', ...look, rotates: false, start: (run) => run.show(rootPage(run)) };
}
