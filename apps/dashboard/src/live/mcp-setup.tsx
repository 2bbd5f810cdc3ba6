import { Button, Modal, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '#contract';
import { useFarm } from '../farm/signed-in.js';
import { Copyable } from '../parts/copyable.js';

export function McpSetup({ session: { id, mcpUrl: url } }: { session: Session }): ReactNode {
  const { client } = useFarm();
  const [isOpen, { open, close }] = useDisclosure();
  const { data, mutate } = useMutation({ mutationFn: () => client.live.token(id), onSuccess: open });
  const authorization = `Bearer ${data?.token}`;
  const settings = { mcpServers: { tapyard: { type: 'http', url, headers: { Authorization: authorization } } } };
  return (
    <>
      <Button variant="default" size="xs" leftSection={<Plug size={14} />} onClick={() => (data ? open() : mutate())}>
        Connect an agent
      </Button>
      <Modal opened={isOpen} onClose={close} title="Connect an agent over MCP" size="lg">
        <Stack gap="xs">
          <Text size="sm" c="dimmed">
            The token opens only this session. It ends with the session, or when you sign out.
          </Text>
          <Text size="sm" fw={500}>
            Claude Code
          </Text>
          <Copyable
            what="the command"
            text={`claude mcp add --transport http tapyard ${url} --header "Authorization: ${authorization}"`}
          />
          <Text size="sm" fw={500}>
            Other clients
          </Text>
          <Copyable what="the settings" text={JSON.stringify(settings, undefined, 2)} />
        </Stack>
      </Modal>
    </>
  );
}
