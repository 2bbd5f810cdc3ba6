import { Button, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { LIMITS } from '#contract';
import { useFarm } from '../../farm/signed-in.js';
import { Loaded } from '../../parts/loaded.js';
import { Section } from '../../parts/section.js';
import { Moment } from '../../parts/time.js';
import { Reason } from '../condition.js';
import classes from '../fleet.module.css';

const FIRST_ENTRIES = 20;

export function History({ of, id }: { of: 'fleet' | 'hosts'; id: string }): ReactNode {
  const { client } = useFarm();
  const [limit, setLimit] = useState(FIRST_ENTRIES);
  const history = useQuery({
    queryKey: ['fleet', 'history', of, id, limit],
    queryFn: () => client[of].history(id, limit),
    placeholderData: keepPreviousData,
  });
  return (
    <Section title="History">
      <Loaded query={history}>
        {(entries) => (
          <ol className={classes.history}>
            {entries.length === 0 && <li>Nothing has happened yet.</li>}
            {entries.map(({ at, text, by, deviceId }, index) => (
              <li key={index}>
                <Reason text={text} />
                <Text size="xs" c="dimmed">
                  <Moment at={at} />
                  {of === 'hosts' && deviceId && ` · ${deviceId}`}
                  {by && ` · ${by}`}
                </Text>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
      {history.data?.length === FIRST_ENTRIES && (
        <Button variant="default" size="xs" onClick={() => setLimit(LIMITS.historyEntries)}>
          Show earlier entries
        </Button>
      )}
    </Section>
  );
}
