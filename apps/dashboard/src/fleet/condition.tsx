import type { ReactNode } from 'react';
import { Status } from '../parts/status.js';
import { STATES } from './words.js';

export function State({ state }: { state: keyof typeof STATES }): ReactNode {
  return <Status tone={STATES[state].tone}>{STATES[state].label}</Status>;
}

/** The farm's reasons put a command between backticks. */
export function Reason({ text = '' }: { text?: string }): ReactNode {
  return text.split(/`(tapyard [^`]*)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
