import type { ReactNode } from 'react';
import classes from './parts.module.css';

export type Tone = 'good' | 'busy' | 'warn' | 'bad' | 'idle';

/** A state in a word, beside a dot of its colour. */
export function Status({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className={classes.status} style={{ color: `var(--tone-${tone})` }}>
      {children}
    </span>
  );
}
