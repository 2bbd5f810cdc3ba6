import { Group, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';

interface SectionProps {
  title: string;
  /** A section that explains itself is a main part of its page, with a larger title and a table that bears its name. */
  about?: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, about, action, children }: SectionProps): ReactNode {
  return (
    <Stack component="section" aria-label={about ? undefined : title} gap={about ? 'sm' : 'xs'}>
      <Group justify="space-between" align="flex-start">
        <Stack gap={2} flex="1 1 16rem">
          <Title order={2} size={about ? 'h2' : 'h3'}>
            {title}
          </Title>
          {about && (
            <Text size="sm" c="dimmed">
              {about}
            </Text>
          )}
        </Stack>
        {action}
      </Group>
      {children}
    </Stack>
  );
}
