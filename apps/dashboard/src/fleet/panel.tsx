import { Drawer, Stack, Title } from '@mantine/core';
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

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Stack component="section" aria-label={title} gap="xs">
      <Title order={2} size="h3">
        {title}
      </Title>
      {children}
    </Stack>
  );
}
