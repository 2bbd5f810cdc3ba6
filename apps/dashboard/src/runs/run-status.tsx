import type { ReactNode } from 'react';
import { type AttemptState, type RunSummary, STATE_WORDS } from '#contract';
import { Status, type Tone } from '../parts/status.js';

const TONES: Record<AttemptState, Tone> = {
  passed: 'good',
  flaky: 'warn',
  failed: 'bad',
  infra: 'warn',
  cancelled: 'idle',
  skipped: 'idle',
  running: 'busy',
  queued: 'idle',
};

export function AttemptStatus({ state }: { state: AttemptState }): ReactNode {
  return <Status tone={TONES[state]}>{STATE_WORDS[state]}</Status>;
}

export function RunStatus({ run: { verdict, state } }: { run: RunSummary }): ReactNode {
  return <AttemptStatus state={verdict ?? (state === 'queued' ? 'queued' : 'running')} />;
}
