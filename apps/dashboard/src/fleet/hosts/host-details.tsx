import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Host } from '#contract';
import { useFarm } from '../../farm/signed-in.js';
import { Moment } from '../../parts/time.js';
import { type Action, Actions } from '../admin/actions.js';
import { History } from '../admin/history.js';
import { holdActions } from '../admin/holds.js';
import { Reason, State } from '../condition.js';
import { Facts } from '../facts.js';
import { counted } from '../words.js';

export function Remarks({ host: { reason, deadline, signingEndsAt } }: { host: Host }): ReactNode {
  return (
    <>
      <Reason text={reason} />{' '}
      {deadline && (
        <>
          Its sessions end <Moment at={deadline} />.{' '}
        </>
      )}
      {signingEndsAt && `Its iPhone runner is signed until ${new Date(signingEndsAt).toLocaleDateString()}.`}
    </>
  );
}

export function HostDetails({ host }: { host: Host }): ReactNode {
  const { hosts } = useFarm().client;
  const { id, state, version, connectedAt, devices, leased } = host;
  const ending = leased > 0 ? `This ends the sessions on ${counted(leased, 'phone')}. ` : '';
  const removal: Action = {
    label: 'Remove',
    hint: 'Revoke its credential, and forget it and its devices.',
    warning: `${ending}The host stops, and needs a new join token to come back.`,
    run: () => hosts.remove(id, { force: leased > 0 }),
  };
  return (
    <>
      <Stack gap="xs">
        <State state={state} />
        <Text size="sm">
          <Remarks host={host} />
        </Text>
        <Facts
          facts={{
            Id: id,
            Version: version,
            Connected: connectedAt && <Moment at={connectedAt} />,
            Devices: `${devices}, with ${leased} in use`,
          }}
        />
      </Stack>
      <Actions actions={[...holdActions(hosts, host), removal]} />
      <History of="hosts" id={id} />
    </>
  );
}
