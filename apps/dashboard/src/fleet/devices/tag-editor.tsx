import { Button, Group, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, type SubmitEvent, useRef, useState } from 'react';
import type { Device, TagChange } from '#contract';
import { useFarm } from '../../farm/signed-in.js';
import { Section } from '../../parts/section.js';

export function TagEditor({ device: { id, tags } }: { device: Device }): ReactNode {
  const { client } = useFarm();
  const field = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState('');
  const tagging = useMutation({ mutationFn: (change: TagChange) => client.fleet.tag(id, change) });
  function add(event: SubmitEvent): void {
    event.preventDefault();
    const added = typed.match(/[^\s,]+/g);
    if (!added) return;
    setTyped('');
    tagging.mutate({ add: added }, { onError: () => setTyped(typed) });
  }
  function remove(tag: string): void {
    field.current?.focus();
    tagging.mutate({ remove: [tag] });
  }
  return (
    <Section title="Tags">
      <Group gap={6} display={tags.length > 0 ? undefined : 'none'}>
        {tags.map((tag) => (
          <Button
            key={tag}
            variant="default"
            size="compact-xs"
            radius="xl"
            maw="100%"
            aria-label={`Remove the tag ${tag}`}
            rightSection={<X size={12} />}
            onClick={() => remove(tag)}
          >
            {tag}
          </Button>
        ))}
      </Group>
      <form onSubmit={add}>
        <Group gap="xs" wrap="nowrap">
          <TextInput
            ref={field}
            aria-label="New tag"
            placeholder="A tag by which requests can choose it"
            autoCapitalize="none"
            size="xs"
            flex={1}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <Button type="submit" variant="default" size="xs">
            Add
          </Button>
        </Group>
      </form>
    </Section>
  );
}
