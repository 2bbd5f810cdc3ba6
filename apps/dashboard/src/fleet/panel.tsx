import { Drawer, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './fleet.module.css';

/** All about one device or host. It is open while it has a title. */
export function Panel(props: { title?: string; onClose: () => void; children: ReactNode }): ReactNode {
  return (
    <Drawer
      opened={props.title !== undefined}
      onClose={props.onClose}
      title={props.title}
      size={480}
      overlayProps={{ backgroundOpacity: 0.3 }}
      classNames={{ title: classes.panelTitle, body: classes.panel }}
    >
      <Stack gap="xl">{props.children}</Stack>
    </Drawer>
  );
}
