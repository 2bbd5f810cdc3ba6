import { text } from 'node:stream/consumers';
import { FarmClient } from '#client';
import { sharedServer } from '../../apps/server/test/support/shared-server.js';
import { Browser, describeInBrowser, seriousIssues } from '../support/browser.js';
import { until } from '../support/shell.js';

const PASSWORD = 'a long enough password';

/** A menu or dialog moves the focus in a timer that it sets as it shows. Timers fire in order, so this one follows it. */
async function focusSettled(overlay) {
  await overlay.waitFor();
  await overlay.page().evaluate('new Promise((resolve) => setTimeout(resolve))');
}

describeInBrowser('signing in and the settings', () => {
  const server = sharedServer();
  const browser = new Browser();
  beforeAll(() => browser.start());
  afterAll(() => browser.close());

  test('an invited member chooses a password, signs out and in by keyboard, and is sent back once disabled', async () => {
    const admin = new FarmClient(server);
    const { link } = await admin.identity.invite({ username: 'tester', name: '<b>Tester</b>', role: 'member' });
    const page = await browser.page(server.url);
    await page.goto(link.url);
    await page.getByLabel('New password').fill('short');
    await page.keyboard.press('Enter');
    await page.getByRole('alert').getByText('at least 12 characters').waitFor();
    expect(await seriousIssues(page)).toEqual([]);
    await page.getByLabel('New password').fill(PASSWORD);
    await page.keyboard.press('Enter');

    await page.getByRole('button', { name: '<b>Tester</b>' }).press('Enter');
    const signOut = page.getByRole('menuitem', { name: 'Sign out' });
    await focusSettled(signOut);
    // The old page may show the form too, before the new one has loaded.
    await Promise.all([page.waitForEvent('load'), signOut.press('Enter')]);
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    await page.goto(link.url);
    await page.getByRole('heading', { name: 'This link does not work' }).waitFor();

    await page.goto('/runs');
    await page.getByLabel('Username').fill('tester');
    await page.keyboard.press('Tab');
    await page.keyboard.type(PASSWORD);
    await page.keyboard.press('Enter');
    await page.waitForURL('/runs');
    await page.getByRole('button', { name: '<b>Tester</b>' }).waitFor();

    await admin.identity.changeUser('tester', { isDisabled: true });
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  });

  test('an admin makes and revokes a token, changes the policy, fills the vault, and finds it all in the audit log', async () => {
    const admin = new FarmClient(server);
    const page = await browser.signedIn(admin);
    const dialog = page.getByRole('dialog');
    const press = (name, role = 'button') => page.getByRole(role, { name, exact: true }).press('Enter');

    await page.goto('/settings/tokens');
    await press('New token');
    await dialog.getByLabel('Name').fill('<i>nightly</i>');
    await press('Create');
    const agent = new FarmClient({ url: server.url, token: await dialog.getByText(/^tpy_/).textContent() });
    expect((await agent.identity.me()).rights).toEqual(['view', 'use']);
    await press('Done');
    await until(async () => (await dialog.count()) === 0);
    await press('Actions for <i>nightly</i>');
    await focusSettled(page.getByRole('menuitem', { name: 'Revoke', exact: true }));
    await press('Revoke', 'menuitem');
    // A key could reach Cancel, which takes the focus a moment after the dialog shows.
    await dialog.getByRole('button', { name: 'Revoke', exact: true }).click();
    await page.getByRole('cell', { name: '<i>nightly</i>', exact: true }).waitFor({ state: 'detached' });
    await expect(agent.identity.me()).rejects.toMatchObject({ status: 401 });

    await page.goto('/settings/policy');
    const before = await admin.policy.get();
    await page.getByLabel('Words that are blocked').fill('Close account\n\n Transfer ');
    await press('Save the policy');
    await page.getByText('Saved.').waitFor();
    expect(await admin.policy.get()).toEqual({ ...before, block: ['Close account', 'Transfer'] });

    await page.goto('/settings/vault');
    await press('Store an entry');
    await focusSettled(dialog.getByLabel('Name'));
    await dialog.getByLabel('Name').fill('staging');
    await dialog.getByLabel('Value').fill('not for the page');
    await dialog.getByLabel('Apps').fill('com.example.one, com.example.two');
    await press('Store');
    await page.getByRole('cell', { name: 'com.example.one, com.example.two' }).waitFor();
    expect(await admin.vault.list()).toMatchObject([{ name: 'staging', kind: 'secret' }]);

    await page.goto('/settings/audit');
    await page.getByText('<i>nightly</i>').first().waitFor();
    const [download] = await Promise.all([page.waitForEvent('download'), press('CSV', 'link')]);
    const csv = await text(await download.createReadStream());
    expect(csv).toContain('staging');
    expect(csv).not.toContain('not for the page');
  });

  test.each(['light', 'dark'])('axe finds no serious issue in the %s settings', async (colorScheme) => {
    const page = await browser.signedIn(new FarmClient(server), { colorScheme });
    await page.goto('/settings');
    for (const name of ['Users', 'Tokens', 'Policy', 'Vault', 'Webhooks', 'Audit log', 'Members']) {
      await page.getByRole('tab', { name }).click();
      await page.getByRole('heading', { name }).waitFor();
      await page.getByRole('status', { name: 'Loading' }).waitFor({ state: 'detached' });
      expect(await seriousIssues(page)).toEqual([]);
    }
  });

  test('a hidden tab hangs up, and dials again when it is seen', async () => {
    const page = await (await browser.signedIn(new FarmClient(server))).context().newPage();
    const sockets = [];
    page.on('websocket', (socket) => sockets.push(socket));
    const setVisibility = (value) =>
      page.evaluate(`
        Object.defineProperty(document, 'visibilityState', { value: '${value}', configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      `);
    await page.goto('/runs');
    await until(() => sockets.length > 0);
    await setVisibility('hidden');
    await until(() => sockets.every((socket) => socket.isClosed()));
    await setVisibility('visible');
    await until(() => sockets.some((socket) => !socket.isClosed()));
  });

  test('a page says when the farm is away, and recovers by itself', async () => {
    const page = await browser.signedIn(new FarmClient(server));
    await page.getByRole('navigation').waitFor();
    await server.kill();
    await page.getByText('The farm is not answering').waitFor();
    await server.start();
    await page.getByText('The farm is not answering').waitFor({ state: 'detached' });
    expect(await seriousIssues(page)).toEqual([]);
  });
});
