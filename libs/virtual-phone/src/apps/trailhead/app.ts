import type { App, AppRun, Page } from '../../model/app.js';
import type { IconName } from '../../ui/icons.js';
import { groupPage, leaveRoom } from './group.js';
import { mapPage } from './map.js';
import { profilePage } from './profile.js';
import { signUpPage, welcomePage } from './sign-up.js';
import { trailPage, TRAILS, trailsPage } from './trails.js';
import type { TabName, Visit } from './visit.js';
import { wordsFor } from './words.js';

const TABS: { name: TabName; icon: IconName; page: (visit: Visit) => Page }[] = [
  { name: 'trails', icon: 'mountain', page: trailsPage },
  { name: 'map', icon: 'map', page: mapPage },
  { name: 'group', icon: 'people', page: groupPage },
  { name: 'profile', icon: 'person', page: profilePage },
];

function start(run: AppRun): (route: string[]) => void {
  const visit: Visit = {
    run,
    words: wordsFor(run.options.language),
    saved: new Set(),
    tabs: (selected) =>
      TABS.map(({ name, icon, page }) => ({
        id: `tab-${name}`,
        label: visit.words[name],
        icon,
        selected: name === selected,
        onTap: () => run.show(page(visit)),
      })),
    enter: () => run.replace(trailsPage(visit)),
    restart: () => {
      visit.account = undefined;
      visit.saved.clear();
      leaveRoom(visit);
      run.replace(welcomePage(visit));
    },
  };
  run.exitHandlers.push(() => leaveRoom(visit));
  run.show(welcomePage(visit));

  return ([place, number]) => {
    const tab = TABS.find(({ name }) => name === place);
    const trail = TRAILS[Number(number) - 1];
    if (tab) run.show(tab.page(visit));
    else if (place === 'sign-up') run.show(welcomePage(visit), signUpPage(visit));
    else if (place === 'trail' && trail) run.show(trailsPage(visit), trailPage(visit, trail));
  };
}

export const trailhead: App = {
  id: 'dev.tapyard.trailhead',
  name: 'Trailhead',
  icon: 'mountain',
  colour: '#1f7a54',
  accent: '#1f7a54',
  rotates: true,
  scheme: 'trailhead',
  start,
};
