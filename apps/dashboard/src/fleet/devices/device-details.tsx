import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Battery, Device, Enrolment } from '#contract';
import { useFarm } from '../../farm/signed-in.js';
import { Moment } from '../../parts/time.js';
import { Actions } from '../admin/actions.js';
import { History } from '../admin/history.js';
import { Reason, State } from '../condition.js';
import { Facts } from '../facts.js';
import { KINDS, systemOf } from '../words.js';
import { deviceActions } from './device-actions.js';
import { Holder, Tags } from './device-parts.js';
import { EnrolmentForm } from './enrolment-form.js';
import { TagEditor } from './tag-editor.js';
import { WayIn } from './way-in.js';

function chargeOf({ percent, charging, celsius }: Battery): string {
  return [`${percent}%`, charging && 'charging', celsius !== undefined && `${celsius} °C`].filter(Boolean).join(', ');
}

function scopeOf(enrolment: Enrolment): string {
  return enrolment.mode === 'personal' ? `Personal, for ${enrolment.apps.join(', ')}` : 'Dedicated';
}

export function DeviceDetails({ device }: { device: Device }): ReactNode {
  const { client, may } = useFarm();
  const { id, state, reason, deadline, holder, battery, enrolment, tags } = device;
  const isAdmin = may('operate');
  return (
    <>
      <Stack gap="xs">
        <Group justify="space-between" mih={30}>
          <State state={state} />
          <WayIn device={device} />
        </Group>
        {reason && (
          <Text size="sm">
            <Reason text={reason} />
          </Text>
        )}
        <Facts
          facts={{
            Holder: holder && <Holder device={device} />,
            [state === 'quarantined' ? 'Next test' : 'Ends']: !holder && deadline && <Moment at={deadline} />,
            Id: id,
            System: systemOf(device),
            Model: device.model,
            Kind: KINDS[device.kind],
            Host: device.host,
            Battery: battery && chargeOf(battery),
            Enrolled: enrolment && scopeOf(enrolment),
            Tags: !isAdmin && tags.length > 0 && <Tags tags={tags} />,
          }}
        />
      </Stack>
      {isAdmin && (
        <>
          <EnrolmentForm device={device} />
          <TagEditor device={device} />
          <Actions actions={deviceActions(client, device)} />
          <History of="fleet" id={id} />
        </>
      )}
    </>
  );
}
