import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import logo from './logo.svg';

export function Brand(): ReactNode {
  return (
    <Group gap={10} wrap="nowrap">
      <img src={logo} alt="" width={24} height={24} />
      <Text fw={650} size="lg" lts={-0.2}>
        Tapyard
      </Text>
    </Group>
  );
}
