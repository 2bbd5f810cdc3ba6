import { Badge, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval } from '#contract';
import { useFarm } from '../farm/signed-in.js';
import { Empty } from '../parts/empty.js';
import { Loaded } from '../parts/loaded.js';
import { Page } from '../parts/page.js';
import { Status, type Tone } from '../parts/status.js';
import { Moment } from '../parts/time.js';
import { ApprovalCard, useApprovals } from './approval-card.js';

const FATES: Record<Approval['state'], { tone: Tone; word: string }> = {
  pending: { tone: 'warn', word: 'Waiting' },
  allowed: { tone: 'good', word: 'Allowed' },
  used: { tone: 'good', word: 'Allowed and done' },
  declined: { tone: 'bad', word: 'Declined' },
  expired: { tone: 'idle', word: 'Lapsed' },
};

export function ApprovalCount(): ReactNode {
  const count = useApprovals().data?.items.length;
  return count ? (
    <Badge variant="filled" size="sm">
      {count}
    </Badge>
  ) : null;
}

/** `open` is the revision of the open ones, from which each of these has come. */
function Earlier({ open }: { open: string }): ReactNode {
  const { client } = useFarm();
  const { data } = useQuery({
    queryKey: ['approvals', 'all', open],
    queryFn: () => client.policy.approvals({ all: true }),
    placeholderData: (earlier) => earlier,
  });
  const over = data?.items.filter(({ state }) => state !== 'pending') ?? [];
  if (over.length === 0) return null;
  return (
    <>
      <Title order={2} mt="md">
        Earlier
      </Title>
      {over.map(({ id, state, action, askedBy, answeredBy, device, createdAt }) => (
        <Paper key={id} withBorder p="sm" style={{ overflowWrap: 'anywhere' }}>
          <Group justify="space-between" gap={4}>
            <Text size="sm">{action}</Text>
            <Status tone={FATES[state].tone}>{FATES[state].word}</Status>
          </Group>
          <Text size="xs" c="dimmed">
            {askedBy} on {device.name}, <Moment at={createdAt} />
            {answeredBy && ` · answered by ${answeredBy}`}
          </Text>
        </Paper>
      ))}
    </>
  );
}

export function ApprovalsPage(): ReactNode {
  return (
    <Page title="Approvals" summary="Touches that the project's policy holds back until a person allows them.">
      <Loaded query={useApprovals()}>
        {({ items, revision }) => (
          <Stack gap="xs">
            {items.length === 0 && (
              <Empty
                icon={ShieldCheck}
                title="Nothing waits for you"
                hint="An agent that is about to buy, send or delete asks here first."
              />
            )}
            {items.map((approval) => (
              <ApprovalCard key={approval.id} approval={approval} />
            ))}
            <Earlier open={revision} />
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}
