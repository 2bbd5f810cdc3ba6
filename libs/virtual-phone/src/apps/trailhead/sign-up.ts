import type { Page } from '../../model/app.js';
import { TextInput } from '../../model/text-input.js';
import { COLOURS } from '../../ui/theme.js';
import { scenery } from './scenery.js';
import type { Visit } from './visit.js';

const SHORTEST_PASSWORD = 8;

export function welcomePage(visit: Visit): Page {
  const { run, words } = visit;
  return {
    name: 'welcome',
    kind: 'scroll',
    body: (column) => {
      column.add(Math.round(column.ui.display.height * 0.46), (frame) => scenery(frame, 0));
      column.space(16);
      column.heading('Trailhead', { id: 'app-title', size: 38, align: 'middle' });
      column.note(words.tagline, { size: 17, align: 'middle' });
      column.space(28);
      column.button({ id: 'create-account', label: words.createAccount, onTap: () => run.push(signUpPage(visit)) });
      column.button({ id: 'browse', label: words.browse, look: 'plain', onTap: () => visit.enter() });
    },
  };
}

export function signUpPage(visit: Visit): Page {
  const { run, words } = visit;
  const password = new TextInput({ returnKey: 'done' });
  const email = new TextInput({ returnKey: 'next', onReturn: () => run.setFocus(password) });
  const name = new TextInput({ returnKey: 'next', onReturn: () => run.setFocus(email) });
  let accepted = false;
  let problem: string | undefined;

  function findProblem(): string | undefined {
    if (!name.text.trim()) return words.nameMissing;
    // The planted bug, for testers to find: any text passes for an email address.
    if (!email.text.trim()) return words.emailMissing;
    if (password.text.length < SHORTEST_PASSWORD) return words.passwordShort;
    return accepted ? undefined : words.termsMissing;
  }

  function submit(): void {
    problem = findProblem();
    run.setFocus(undefined);
    if (problem) return;
    visit.account = { name: name.text.trim(), email: email.text.trim() };
    visit.enter();
  }

  return {
    name: 'sign-up',
    title: words.createAccount,
    kind: 'scroll',
    body: (column) => {
      column.caption(words.name);
      column.field({ id: 'name', label: words.name, placeholder: words.namePlaceholder, input: name });
      column.caption(words.email);
      column.field({ id: 'email', label: words.email, placeholder: words.emailPlaceholder, input: email });
      column.caption(words.password);
      const secret = { role: 'secureField', input: password } as const;
      column.field({ id: 'password', label: words.password, placeholder: words.passwordPlaceholder, ...secret });
      column.space(6);
      column.rows([
        { id: 'terms', title: words.terms, toggle: { value: accepted, onChange: (on) => (accepted = on) } },
      ]);
      if (problem) column.note(problem, { id: 'error', colour: COLOURS.danger });
      column.button({ id: 'sign-up', label: words.signUp, onTap: submit });
    },
  };
}
