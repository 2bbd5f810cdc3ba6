import { Button, Group, Modal, Text } from '@mantine/core';
import type { ReactNode } from 'react';

export interface Question {
  title: string;
  consequence: string;
  /** The button's words. */
  action: string;
  onConfirm(this: void): void;
}

/** Asks before what cannot be undone. It is open while there is a question. */
export function Confirm({ question, onClose }: { question?: Question; onClose: () => void }): ReactNode {
  const confirm = (): void => {
    question?.onConfirm();
    onClose();
  };
  return (
    <Modal opened={question !== undefined} onClose={onClose} title={question?.title}>
      <Text size="sm">{question?.consequence}</Text>
      <Group justify="flex-end" mt="lg" gap="xs">
        <Button variant="default" data-autofocus onClick={onClose}>
          Cancel
        </Button>
        <Button color="red.9" onClick={confirm}>
          {question?.action}
        </Button>
      </Group>
    </Modal>
  );
}
