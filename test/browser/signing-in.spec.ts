import { FarmClient } from '#client';
import { sharedServer } from '../../apps/server/test/support/shared-server.js';
import { Browser, describeInBrowser, seriousIssues } from '../support/browser.js';

const PASSWORD = 'a long enough password';

describeInBrowser('signing in', () => {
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
    await page.getByRole('menuitem', { name: 'Sign out' }).press('Enter');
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
