import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, type SubmitEvent, useRef, useState } from 'react';
import { type AdminOutcome, LIMITS } from '#contract';
import classes from '../fleet.module.css';
import { Section } from '../panel.js';

export interface Action {
  label: string;
  hint: string;
  /** What is lost by it. An action with a warning or a note asks first. */
  warning?: string;
  note?: 'required' | 'optional';
  run(this: void, note: string): Promise<AdminOutcome>;
}

export function tellOutcome({ message }: AdminOutcome): void {
  notifications.show({ message, closeButtonProps: { 'aria-label': 'Dismiss' } });
}

function Question({ action, onConfirm }: { action: Action; onConfirm: (note: string) => void }): ReactNode {
  const [note, setNote] = useState('');
  function onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    onConfirm(note);
  }
  return (
    <form onSubmit={onSubmit}>
      <Stack gap="xs" mt="xs">
        {action.warning && (
          <Text role="alert" size="sm" c="var(--tone-bad)">
            {action.warning}
          </Text>
        )}
        {action.note && (
          <TextInput
            label={action.note === 'required' ? 'Note' : 'Note (optional)'}
            required={action.note === 'required'}
            withAsterisk={false}
            maxLength={LIMITS.nameCharacters}
            autoFocus
            value={note}
            onChange={(event) => setNote(event.target.value)}
          />
        )}
        <Button type="submit" size="xs" color={action.warning && 'red.9'} style={{ alignSelf: 'flex-start' }}>
          Confirm
        </Button>
      </Stack>
    </form>
  );
}

function ActionRow({ action, onStart }: { action: Action; onStart: () => void }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const doing = useMutation({ mutationFn: action.run, onSuccess: tellOutcome });
  function start(note: string): void {
    setAsking(false);
    onStart();
    doing.mutate(note);
  }
  return (
    <li>
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" c="dimmed">
          {action.hint}
        </Text>
        <Button
          variant="default"
          size="xs"
          flex="none"
          loading={doing.isPending}
          onClick={() => (isAsking || action.warning || action.note ? setAsking(!isAsking) : start(''))}
        >
          {isAsking ? 'Cancel' : action.label}
        </Button>
      </Group>
      {isAsking && <Question action={action} onConfirm={start} />}
    </li>
  );
}

/** An action's own button may go once it is done, so the list takes the keyboard's focus. */
export function Actions({ actions }: { actions: (Action | false)[] }): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  return (
    <Section title="Actions">
      <ul ref={list} tabIndex={-1} className={classes.rows} style={{ outline: 'none' }}>
        {actions.map(
          (action) => action && <ActionRow key={action.label} action={action} onStart={() => list.current?.focus()} />,
        )}
      </ul>
    </Section>
  );
}
