import type { Driver } from '#engine';
import type { UndoList } from './undo-list.js';

/**
 * The same driver, which also tells the undo list which apps a lease has had its hands on. An iPhone clears an app by
 * installing it anew, which is too slow to do to every app after every lease.
 */
export function notingAppUse(driver: Driver, undoList: UndoList): Driver {
  const noting: Partial<Driver> = {
    async readScreen() {
      const screen = await driver.readScreen();
      await undoList.noteUse((app) => app === screen.app.id);
      return screen;
    },
    async launch(appId, options) {
      await undoList.noteUse((app) => app === appId);
      await driver.launch(appId, options);
    },
    async openUrl(url) {
      // There is no telling which app takes a link.
      await undoList.noteUse(() => true);
      await driver.openUrl(url);
    },
  };
  return Object.setPrototypeOf(noting, driver) as Driver;
}
