import { Table, Text, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { describeMs, type Result, type Run, setbackOf, STATE_WORDS } from '#contract';
import { runPage } from './addresses.js';
import { AttemptStatus } from './run-status.js';
import classes from './runs.module.css';

interface MatrixProps {
  run: Run;
  results: Result[];
  chosen?: Result;
}

function Cell({ run, result, isChosen }: { run: Run; result: Result; isChosen: boolean }): ReactNode {
  const { script, variant, state, durationMs } = result.last;
  return (
    <UnstyledButton
      component={Link}
      href={runPage(run.id, (setbackOf(result) ?? result.last).id)}
      className={classes.choice}
      aria-current={isChosen || undefined}
      aria-label={`${script.name}, ${run.variants[variant]?.label}: ${STATE_WORDS[state]}`}
    >
      <AttemptStatus state={state} />
      <span className={classes.duration}>{durationMs !== undefined && describeMs(durationMs)}</span>
    </UnstyledButton>
  );
}

/** Scripts by devices, languages and text sizes. */
export function Matrix({ run, results, chosen }: MatrixProps): ReactNode {
  const rows = new Map<number, Result[]>();
  for (const result of results) {
    const { position } = result.last.script;
    rows.set(position, [...(rows.get(position) ?? []), result]);
  }
  return (
    <div className={classes.matrix} role="region" aria-label="Scripts by devices">
      <Table stickyHeader fz="sm" verticalSpacing={3}>
        <Table.Thead c="dimmed">
          <Table.Tr h={36}>
            <Table.Th fw={500}>Script</Table.Th>
            {run.variants.map(({ label }, variant) => (
              <Table.Th key={variant} fw={500} pl="lg" w={220}>
                {label}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {[...rows].map(([position, row]) => (
            <Table.Tr key={position}>
              <Table.Th scope="row" fw={500} miw={120} style={{ overflowWrap: 'anywhere' }}>
                {row[0]?.last.script.name}
                <Text span size="xs" c="dimmed" ml="xs" visibleFrom="sm">
                  {row[0]?.last.script.file}
                </Text>
              </Table.Th>
              {run.variants.map((_, variant) => {
                const result = row.find(({ last }) => last.variant === variant);
                return (
                  <Table.Td key={variant}>
                    {result && <Cell run={run} result={result} isChosen={result === chosen} />}
                  </Table.Td>
                );
              })}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}
