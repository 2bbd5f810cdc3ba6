import { Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { Device } from '#contract';
import { useFarm } from '../../farm/signed-in.js';

/** Leases a free phone, or leads to the session that holds a busy one. */
export function WayIn({ device: { id, name, state, holder, enrolment } }: { device: Device }): ReactNode {
  const { client, me, may, project } = useFarm();
  const lease = useMutation({
    mutationFn: () => client.openSession({ device: { id } }),
    onSuccess: (session) => navigate(`/sessions/${session.id}`),
  });
  const look = { size: 'xs', variant: 'default', flex: 'none' };
  if (lease.isPending || (state === 'ready' && may('use'))) {
    return (
      <Button {...look} aria-label={`Lease ${name}`} loading={lease.isPending} onClick={() => lease.mutate()}>
        Lease
      </Button>
    );
  }
  if (!holder || (enrolment?.mode === 'personal' && holder.name !== me.name)) return null;
  const href = `/sessions/${holder.sessionId}`;
  // Another project is entered by loading the page anew.
  return holder.projectId === project ? (
    <Button {...look} aria-label={`Watch ${name}`} component={Link} href={href}>
      Watch
    </Button>
  ) : (
    <Button {...look} aria-label={`Watch ${name}`} component="a" href={`${href}?project=${holder.projectId}`}>
      Watch
    </Button>
  );
}
