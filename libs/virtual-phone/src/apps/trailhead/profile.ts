import type { Page } from '../../model/app.js';
import { COLOURS } from '../../ui/theme.js';
import { signUpPage } from './sign-up.js';
import { trailRow } from './trails.js';
import type { Visit } from './visit.js';

function confirmDeletion(visit: Visit): void {
  const { run, words } = visit;
  run.showAlert({
    title: words.deleteTitle,
    message: words.deleteMessage,
    buttons: [
      { id: 'cancel-delete', label: words.cancel },
      { id: 'confirm-delete', label: words.delete, destructive: true, onTap: () => visit.restart() },
    ],
  });
}

export function profilePage(visit: Visit): Page {
  const { run, words, account, saved } = visit;
  const { device } = run.phone;
  return {
    name: 'profile',
    title: words.profile,
    kind: 'scroll',
    tabs: visit.tabs('profile'),
    body: (column) => {
      column.heading(account?.name ?? words.guest, { id: 'profile-name', lines: 2 });
      if (account) column.note(account.email, { id: 'profile-email', lines: 2 });
      column.space(8);
      const toggle = {
        value: device.stored(run.app.id, 'reminders') === 'on',
        onChange: (on: boolean) => device.store(run.app.id, 'reminders', on ? 'on' : 'off'),
      };
      column.rows([{ id: 'reminders', title: words.reminders, toggle }]);
      column.caption(words.savedTrails);
      if (saved.size === 0) column.note(words.noneSaved);
      column.rows([...saved].map((trail) => trailRow(visit, trail)));
      if (account) {
        const look = { look: 'outlined', colour: COLOURS.danger } as const;
        column.button({
          id: 'delete-account',
          label: words.deleteAccount,
          ...look,
          onTap: () => confirmDeletion(visit),
        });
      } else {
        column.button({ id: 'create-account', label: words.createAccount, onTap: () => run.push(signUpPage(visit)) });
      }
    },
  };
}
