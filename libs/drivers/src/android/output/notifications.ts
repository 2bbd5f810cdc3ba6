import type { Notification } from '#engine';

/** A value may hold brackets and line breaks. It ends where the next extra, or the list of them, does. */
function extra(record: string, name: string): string {
  const value = String.raw`^ +android\.${name}=\w*String\w* \(([^]*?)\)(?=\r?\n +(?:[\w.]+=|\})|\s*(?![^]))`;
  return new RegExp(value, 'm').exec(record)?.[1] ?? '';
}

/** Reads `dumpsys notification --noredact`. Later sections list snoozed and past notifications in the same way. */
export function parseNotifications(dump: string): Notification[] {
  const showing = dump.split(/^ {2}Notification List:/m)[1]?.split(/^ {2}(?=\w)/m, 1)[0] ?? '';
  return showing
    .split(/^ +NotificationRecord\(/m)
    .slice(1)
    .map((record) => ({
      app: /\bpkg=(\S+)/.exec(record)?.[1] ?? '',
      title: extra(record, 'title'),
      text: extra(record, 'text'),
    }))
    .filter(({ title, text }) => title !== '' || text !== '');
}
