import { Button, Group, SegmentedControl, Slider, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { StepPlace } from '#client';
import type { ComparedPicture, Comparison } from '#contract';
import { useFarm } from '../farm/signed-in.js';
import { Moment } from '../parts/time.js';
import { runFile } from './addresses.js';
import classes from './runs.module.css';

interface ComparisonProps {
  place: StepPlace;
  comparison: Comparison;
}

function Acceptance({ place, comparison: { accepted, source } }: ComparisonProps): ReactNode {
  const { client, may } = useFarm();
  const accept = useMutation({ mutationFn: () => client.references.accept(place) });
  if (accepted) {
    return (
      <Text size="sm" role="status">
        Accepted by {accepted.by}, <Moment at={accepted.at} />.
        {source === 'checkout' && ' This script keeps its references in its checkout, so pull the new one into it.'}
      </Text>
    );
  }
  return (
    may('use') && (
      <Button loading={accept.isPending || accept.isSuccess} onClick={() => accept.mutate()}>
        Accept as the reference
      </Button>
    )
  );
}

/** The reference against the actual screen, for a check that did not hold. */
export function ComparisonView({ place, comparison }: ComparisonProps): ReactNode {
  const { project } = useFarm();
  const [view, setView] = useState('Slider');
  const [split, setSplit] = useState(50);
  const pictureOf = (which: ComparedPicture): string =>
    runFile(project, place.runId, 'attempts', place.attemptId, 'steps', place.step, 'pictures', which);
  const isSliding = view === 'Slider' && comparison.reference !== undefined;
  const shown = view === 'Difference' ? 'difference' : 'actual';
  return (
    <Stack gap="xs" className={classes.comparison}>
      <Acceptance place={place} comparison={comparison} />
      {comparison.difference && (
        <SegmentedControl size="xs" aria-label="View" data={['Slider', 'Difference']} value={view} onChange={setView} />
      )}
      <div className={classes.layers}>
        <img
          className={classes.screen}
          src={pictureOf(shown)}
          alt={shown === 'actual' ? 'The actual screen' : 'The difference, in red'}
        />
        {isSliding && (
          <>
            <img
              className={classes.screen}
              src={pictureOf('reference')}
              alt="The reference"
              style={{ clipPath: `inset(0 ${100 - split}% 0 0)` }}
            />
            <span className={classes.split} style={{ left: `${split}%` }} />
          </>
        )}
      </div>
      {isSliding && (
        <div>
          <Slider size="sm" label={null} thumbLabel="Share of the reference shown" value={split} onChange={setSplit} />
          <Group justify="space-between" fz="xs" c="dimmed" mt={2}>
            <span>Reference</span>
            <span>Actual</span>
          </Group>
        </div>
      )}
    </Stack>
  );
}
