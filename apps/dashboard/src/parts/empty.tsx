import { Stack, Text, ThemeIcon } from '@mantine/core';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** What to do about it. */
  hint?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, hint, children }: EmptyProps): ReactNode {
  return (
    <Stack align="center" gap="xs" py={56} maw={520} w="100%" mx="auto" ta="center">
      <ThemeIcon variant="default" size={44} radius="lg" c="dimmed">
        <Icon size={20} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      {hint && (
        <Text c="dimmed" size="sm">
          {hint}
        </Text>
      )}
      {children}
    </Stack>
  );
}
