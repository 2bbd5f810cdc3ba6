import { ActionIcon, Tooltip } from '@mantine/core';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface ControlProps {
  label: string;
  icon: LucideIcon;
  onClick(this: void): void;
  isBusy?: boolean;
  isOn?: boolean;
}

export function Control({ label, icon: Icon, onClick, isBusy, isOn }: ControlProps): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon
        variant={isOn ? 'filled' : 'subtle'}
        color={isOn ? 'red.9' : 'gray'}
        size={34}
        aria-label={label}
        loading={isBusy}
        onClick={onClick}
      >
        <Icon size={17} />
      </ActionIcon>
    </Tooltip>
  );
}
