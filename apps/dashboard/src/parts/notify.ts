import { type NotificationData, notifications } from '@mantine/notifications';

/** For what takes a while to read. */
export const LINGERING = { autoClose: 10_000 };

export function notify(message: string, options?: Pick<NotificationData, 'color' | 'autoClose'>): void {
  notifications.show({ message, closeButtonProps: { 'aria-label': 'Dismiss' }, ...options });
}
