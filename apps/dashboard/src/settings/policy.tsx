import { Button, Fieldset, Group, NumberInput, SimpleGrid, Stack, Switch, Text, Textarea } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import type { Policy, WrittenPolicy } from '#contract';
import { useFarm } from '../farm/signed-in.js';
import { Loaded } from '../parts/loaded.js';
import { Section } from '../parts/section.js';

function policyIn(form: HTMLFormElement): WrittenPolicy {
  const data = new FormData(form);
  const text = (name: string): string => data.get(name) as string;
  const lines = (name: string): string[] =>
    text(name)
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  function json<Value>(name: string, label: string): Value | undefined {
    try {
      return text(name).trim() ? (JSON.parse(text(name)) as Value) : undefined;
    } catch (error) {
      throw new Error(`${label} are not JSON. ${(error as Error).message}`, { cause: error });
    }
  }
  return {
    confirmations: data.has('confirmations'),
    halts: data.has('halts'),
    raw: data.has('raw'),
    confirm: lines('confirm'),
    block: lines('block'),
    http: lines('http'),
    approvalSeconds: Number(text('approvalSeconds')),
    haltAfterFailures: Number(text('haltAfterFailures')),
    haltAfterRepeats: Number(text('haltAfterRepeats')),
    apps: json('apps', 'The lists by app'),
    tools: json('tools', 'The rules by tool'),
  };
}

function Fields({ policy }: { policy: Policy }): ReactNode {
  const list = (name: 'confirm' | 'block' | 'http'): object => ({
    name,
    defaultValue: policy[name].join('\n'),
    rows: name === 'http' ? 2 : 8,
    resize: 'vertical',
  });
  const json = (name: 'apps' | 'tools'): object => ({
    name,
    defaultValue: JSON.stringify(policy[name], null, 2),
    rows: 5,
    resize: 'vertical',
    spellCheck: false,
    styles: { input: { fontFamily: 'var(--mantine-font-family-monospace)' } },
  });
  const count = (name: 'approvalSeconds' | 'haltAfterFailures' | 'haltAfterRepeats'): object => ({
    name,
    defaultValue: policy[name],
    required: true,
    withAsterisk: false,
    hideControls: true,
    allowDecimal: false,
    allowNegative: false,
  });
  return (
    <Stack gap="lg">
      <Switch
        name="confirmations"
        defaultChecked={policy.confirmations}
        label="Ask a person before a risky touch"
        description="Blocks hold even when this is off."
      />
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Textarea
          {...list('confirm')}
          label="Words that need approval"
          description="One on each line, matched as whole words."
        />
        <Textarea {...list('block')} label="Words that are blocked" description="No approval lets these through." />
        <Textarea
          {...json('apps')}
          label="Lists by app"
          description='{"com.example.app": {"block": ["Delete account"]}}'
        />
        <Textarea {...json('tools')} label="Rules by tool" description='[{"rule": "confirm", "tool": "open_url"}]' />
        <NumberInput {...count('approvalSeconds')} label="Seconds that a script waits for approvals" />
      </SimpleGrid>
      <Switch name="halts" defaultChecked={policy.halts} label="Halt an agent that keeps failing, or loops" />
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <NumberInput {...count('haltAfterFailures')} label="Failures in a row" />
        <NumberInput {...count('haltAfterRepeats')} label="Repeats that change nothing" />
      </SimpleGrid>
      <Switch
        name="raw"
        defaultChecked={policy.raw}
        label="Allow the raw tool on dedicated phones"
        description="It sends WebDriverAgent requests and shell commands, which no word above stops."
      />
      <Textarea
        {...list('http')}
        label="Origins that a flow's JavaScript may reach"
        description="One on each line, such as https://api.example.com."
      />
    </Stack>
  );
}

/** An edit stays when someone else saves meanwhile, and the form says so. */
function PolicyForm({ stored }: { stored: Policy }): ReactNode {
  const { client, may } = useFarm();
  const [editing, setEditing] = useState<Policy>();
  const shown = editing ?? stored;
  const save = useMutation({
    mutationFn: (form: HTMLFormElement) => client.policy.set(policyIn(form)),
    onSuccess: () => setEditing(undefined),
    meta: { showsItsError: true },
  });
  function onSubmit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    save.mutate(event.currentTarget);
  }
  const isOvertaken = shown !== stored && !save.isPending;
  return (
    <form onSubmit={onSubmit} onChange={() => setEditing(shown)}>
      <Fieldset variant="unstyled" disabled={!may('admin')} maw={860} mt="xs">
        <Fields key={JSON.stringify(shown)} policy={shown} />
      </Fieldset>
      {may('admin') && (
        <Group mt="lg">
          <Button type="submit" loading={save.isPending}>
            Save the policy
          </Button>
          <Text role="status" size="sm" flex="1 1 14rem" c={save.error || isOvertaken ? 'var(--tone-bad)' : 'dimmed'}>
            {isOvertaken && 'Someone else has changed the policy meanwhile. Saving replaces theirs. '}
            {save.error?.message}
            {save.isSuccess && !editing && 'Saved. Live sessions follow it at once.'}
          </Text>
        </Group>
      )}
    </form>
  );
}

export function PolicySettings(): ReactNode {
  const { client } = useFarm();
  const policy = useQuery({ queryKey: ['policy'], queryFn: () => client.policy.get() });
  return (
    <Section title="Policy" about="What agents and scripts may touch. Only a project's admin changes it.">
      <Loaded query={policy}>{(stored) => <PolicyForm stored={stored} />}</Loaded>
    </Section>
  );
}
