import type { Page } from '../../model/app.js';
import { TextInput } from '../../model/text-input.js';
import type { Row } from '../../ui/row.js';
import { scenery } from './scenery.js';
import type { Visit } from './visit.js';

export interface Trail {
  number: number;
  name: string;
  kilometres: number;
  ascent: number;
  grade: number;
}

const PLACES = 'Aspen Bear Cedar Eagle Fern Granite Heron Juniper Larch Maple Otter Pine Raven Silver Willow'.split(
  ' ',
);
const FEATURES = 'Ridge Falls Lake Pass Loop Canyon Meadow Summit'.split(' ');
const GRADE_COLOURS = ['#3f9470', '#d98a2b', '#b5483a'];

/** The two lists have no common factor in their lengths, so every name comes once. */
export const TRAILS: Trail[] = Array.from({ length: PLACES.length * FEATURES.length }, (_, index) => {
  const kilometres = 3 + ((index * 67) % 170) / 10;
  return {
    number: index + 1,
    name: `${PLACES[index % PLACES.length]} ${FEATURES[index % FEATURES.length]}`,
    kilometres,
    ascent: Math.round(kilometres * 4 + (index % 7)) * 10,
    grade: Math.floor((kilometres - 3) / 6),
  };
});

function length({ run }: Visit, trail: Trail): string {
  return `${trail.kilometres.toFixed(1).replace('.', run.options.language === 'de' ? ',' : '.')} km`;
}

export function trailRow(visit: Visit, trail: Trail): Row {
  return {
    id: `trail-${trail.number}`,
    title: trail.name,
    subtitle: `${length(visit, trail)} · ${visit.words.grades[trail.grade]}`,
    tile: { icon: 'mountain', colour: GRADE_COLOURS[trail.grade] ?? '' },
    leads: true,
    onTap: () => visit.run.push(trailPage(visit, trail)),
  };
}

/** The system asks once, in its own language, and remembers the answer across launches. */
function askForLocation({ run }: Visit, answered: (allowed: boolean) => void): void {
  const { device } = run.phone;
  const earlier = device.permission(run.app.id, 'location');
  if (earlier !== undefined) return answered(earlier);
  const answering = (allowed: boolean) => (): void => {
    device.setPermission(run.app.id, 'location', allowed);
    answered(allowed);
  };
  run.phone.showSystemAlert(
    {
      permission: 'location',
      title: 'Allow “Trailhead” to use your location?',
      message: 'Your location is used to find trails near you.',
      buttons: [
        { label: 'Don’t Allow', onTap: answering(false) },
        { label: 'Allow', onTap: answering(true) },
      ],
    },
    run.app,
  );
}

export function trailsPage(visit: Visit): Page {
  const { words, account } = visit;
  const search = new TextInput({ returnKey: 'search' });
  let located: boolean | undefined;
  return {
    name: 'trails',
    title: words.trails,
    kind: 'list',
    tabs: visit.tabs('trails'),
    action: { id: 'nearby', label: words.nearby, onTap: () => askForLocation(visit, (allowed) => (located = allowed)) },
    body: (column) => {
      column.heading(words.welcome(account?.name ?? words.guest), { id: 'greeting', lines: 2 });
      if (located !== undefined) column.note(located ? words.locationOn : words.locationOff, { id: 'location-status' });
      column.field({ role: 'searchField', id: 'search', placeholder: words.searchTrails, input: search });
      const wanted = search.text.trim().toLowerCase();
      const found = (located ? TRAILS.toReversed() : TRAILS).filter(({ name }) => name.toLowerCase().includes(wanted));
      column.lazyRows(found, (trail) => trailRow(visit, trail));
      if (found.length === 0) column.note(words.noTrails, { align: 'middle' });
    },
  };
}

export function trailPage(visit: Visit, trail: Trail): Page {
  const { words, saved } = visit;
  return {
    name: 'trail',
    title: words.trail,
    kind: 'scroll',
    body: (column) => {
      column.add(220, (frame) => scenery(frame, trail.number));
      column.heading(trail.name, { id: 'trail-name' });
      column.rows([
        { title: words.distance, detail: length(visit, trail) },
        { title: words.ascent, detail: `${trail.ascent} m` },
        { title: words.grade, detail: words.grades[trail.grade] },
      ]);
      const isSaved = saved.has(trail);
      column.button({
        id: 'save',
        label: isSaved ? words.saved : words.save,
        look: isSaved ? 'outlined' : 'filled',
        onTap: () => (isSaved ? saved.delete(trail) : saved.add(trail)),
      });
    },
  };
}
