import type { Driver } from '#engine';
import type { UndoList } from './undo-list.js';

/**
 * The same driver, which also tells the undo list which apps a lease has had its hands on. An iPhone clears an app by
 * installing it anew, which is too slow to do to every app after every lease.
 */
export function notingAppUse(driver: Driver, undoList: UndoList): Driver {
  // A note only sees the arguments, and so cannot drop one on its way to the phone.
  function noted<Name extends 'launch' | 'openUrl'>(
    name: Name,
    isUsed: (app: string, args: Parameters<Driver[Name]>) => boolean,
  ): (...args: Parameters<Driver[Name]>) => Promise<void> {
    return async (...args) => {
      await undoList.noteUse((app) => isUsed(app, args));
      await Reflect.apply(driver[name], driver, args);
    };
  }

  const noting: Partial<Driver> = {
    async readScreen(...args) {
      const screen = await driver.readScreen(...args);
      await undoList.noteUse((app) => app === screen.app.id);
      return screen;
    },
    launch: noted('launch', (app, [launched]) => app === launched),
    // There is no telling which app takes a link that names none.
    openUrl: noted('openUrl', (app, [, receiver = app]) => app === receiver),
  };
  return Object.setPrototypeOf(noting, driver) as Driver;
}
