import { Anchor, Button, Group, Paper, Text } from '@mantine/core';
import { useMutation, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { ShieldQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Approval, ApprovalList } from '#contract';
import { useFarm } from '../farm/signed-in.js';
import { Moment } from '../parts/time.js';

/** A question that lapses, or whose session ends, is no news, so open ones are asked after. */
const RECHECK_MS = 5000;

/** The questions that wait for an answer. */
export function useApprovals(): UseQueryResult<ApprovalList> {
  const { client, project } = useFarm();
  return useQuery({
    queryKey: ['approvals', 'open'],
    queryFn: () => client.policy.approvals(),
    enabled: project !== undefined,
    refetchInterval: ({ state }) => (state.data?.items.length ? RECHECK_MS : false),
  });
}

interface CardProps {
  approval: Approval;
  /** Given on the session's own page, which needs no link to itself. */
  onAllowed?(this: void): void;
}

export function ApprovalCard({ approval, onAllowed }: CardProps): ReactNode {
  const { client, may } = useFarm();
  const { id, action, reason, askedBy, device, sessionId, expiresAt } = approval;
  const answer = useMutation({
    mutationFn: (allow: boolean) => client.policy.answer(id, allow),
    onSuccess: (_answered, allow) => allow && onAllowed?.(),
  });
  const isAnswered = answer.isPending || answer.isSuccess;
  return (
    <Paper
      component="section"
      aria-label="Approval"
      withBorder
      p="sm"
      style={{ borderColor: 'var(--tone-warn)', overflowWrap: 'anywhere' }}
    >
      <Group gap={6} c="var(--tone-warn)" mb={4}>
        <ShieldQuestion size={15} />
        <Text size="xs" fw={600}>
          Waits for approval
        </Text>
      </Group>
      <Text size="sm" fw={500} role="status">
        Allow the session of {askedBy} to {action}?
      </Text>
      <Text size="xs" c="dimmed" mt={4}>
        {reason} The question lapses <Moment at={expiresAt} />.
      </Text>
      <Group gap="xs" mt="sm">
        {may('approve') && (
          <>
            <Button size="xs" disabled={isAnswered} onClick={() => answer.mutate(true)}>
              Allow
            </Button>
            <Button size="xs" variant="default" disabled={isAnswered} onClick={() => answer.mutate(false)}>
              Decline
            </Button>
          </>
        )}
        {!onAllowed && (
          <Anchor component={Link} href={`/sessions/${sessionId}`} size="sm" ml="auto">
            Watch {device.name}
          </Anchor>
        )}
      </Group>
    </Paper>
  );
}
