import type { App, AppRun, Page } from '../model/app.js';
import { COLOURS } from '../ui/theme.js';

/** What a face reads from an uploaded build. */
export interface Build {
  id: string;
  name: string;
  version?: string;
  hidden?: boolean;
}

function page({ phone }: AppRun, { id, name, version }: Build): Page {
  return {
    name: 'build',
    title: name,
    kind: 'scroll',
    body: (column) => {
      const count = Number(phone.device.stored(id, 'count') ?? 0);
      column.heading(name, { id: 'app-title' });
      column.note([id, version].filter(Boolean).join(' '), { id: 'build' });
      column.note('This phone is virtual, so it shows this page in place of the app.');
      column.text(`Count: ${count}`, { id: 'count' });
      column.button({ id: 'add', label: 'Add one', onTap: () => phone.device.store(id, 'count', String(count + 1)) });
    },
  };
}

/** Stands in for a build, whose code the phone cannot run. Its count lasts until its data is cleared. */
export function installedBuild(build: Build): App {
  const look = { icon: 'check', colour: '#5856d6', accent: COLOURS.system } as const;
  return { ...build, ...look, rotates: true, start: (run) => run.show(page(run, build)) };
}
