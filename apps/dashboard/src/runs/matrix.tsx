import { Table, Text, UnstyledButton } from '@mantine/core';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useRef } from 'react';
import { Link } from 'wouter';
import { describeMs, type Result, type Run, setbackOf, STATE_WORDS } from '#contract';
import { runPage } from './addresses.js';
import { AttemptStatus } from './run-status.js';
import classes from './runs.module.css';

const USUAL_ROW_HEIGHT = 37;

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

/** Scripts by devices, languages and text sizes. There may be thousands, so only the rows in view are drawn. */
export function Matrix({ run, results, chosen }: MatrixProps): ReactNode {
  const rows = new Map<number, Result[]>();
  for (const result of results) {
    const { position } = result.last.script;
    rows.set(position, [...(rows.get(position) ?? []), result]);
  }
  const scripts = [...rows.values()];
  const scroller = useRef<HTMLDivElement>(null);
  const view = useVirtualizer({
    count: scripts.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => USUAL_ROW_HEIGHT,
    overscan: 10,
  });
  const drawn = view.getVirtualItems();
  const [above, below] = [drawn[0]?.start ?? 0, view.getTotalSize() - (drawn.at(-1)?.end ?? 0)];
  return (
    <div ref={scroller} className={classes.matrix} role="region" aria-label="Scripts by devices">
      <Table stickyHeader fz="sm" verticalSpacing={3} aria-rowcount={scripts.length + 1}>
        <Table.Thead c="dimmed">
          <Table.Tr h={36} aria-rowindex={1}>
            <Table.Th fw={500}>Script</Table.Th>
            {run.variants.map(({ label }, variant) => (
              <Table.Th key={variant} fw={500} pl="lg" w={220}>
                {label}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {above > 0 && <tr aria-hidden style={{ height: above }} />}
          {drawn.map(({ index }) => (
            <Table.Tr key={index} ref={view.measureElement} data-index={index} aria-rowindex={index + 2}>
              <Table.Th scope="row" fw={500} miw={120} style={{ overflowWrap: 'anywhere' }}>
                {scripts[index]?.[0]?.last.script.name}
                <Text span size="xs" c="dimmed" ml="xs" visibleFrom="sm">
                  {scripts[index]?.[0]?.last.script.file}
                </Text>
              </Table.Th>
              {run.variants.map((_, variant) => {
                const result = scripts[index]?.find(({ last }) => last.variant === variant);
                return (
                  <Table.Td key={variant}>
                    {result && <Cell run={run} result={result} isChosen={result === chosen} />}
                  </Table.Td>
                );
              })}
            </Table.Tr>
          ))}
          {below > 0 && <tr aria-hidden style={{ height: below }} />}
        </Table.Tbody>
      </Table>
    </div>
  );
}
