import { describeMs, type RunPreview } from '#contract';
import { counted, print, printTable } from '../terminal/output.js';

const PHONES_NAMED = 3;

function describePool({ inOrder, devices }: RunPreview['pools'][number]): string {
  const more = devices.length > PHONES_NAMED ? ` and ${devices.length - PHONES_NAMED} more` : '';
  return `${devices.slice(0, PHONES_NAMED).join(', ')}${more}${inOrder ? ' (in order, on one)' : ''}`;
}

export function printPreview({ variants, pools, attempts }: RunPreview): void {
  const phones = pools.map(describePool);
  printTable([
    ['SCRIPT', 'VARIANT', 'EXPECTED', 'PHONES'],
    ...attempts.map(({ script, variant, pool, expectedMs, isMeasured, skipped }) => [
      script.file ?? script.name,
      variants[variant]?.label ?? '',
      skipped ? 'skipped' : `${describeMs(expectedMs)}${isMeasured ? '' : ' (a guess)'}`,
      skipped ?? phones[pool] ?? '',
    ]),
  ]);
  print(`\n${counted(attempts.filter(({ skipped }) => !skipped).length, 'attempt')} would start. Nothing was run.`);
}
