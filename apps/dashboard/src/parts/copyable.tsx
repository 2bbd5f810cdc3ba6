import { ActionIcon, Tooltip } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { Check, Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import classes from './parts.module.css';

/** A command, link or secret to take elsewhere. `what` completes "Copy …". */
export function Copyable({ text, what }: { text: string; what: string }): ReactNode {
  const { copy, copied, error } = useClipboard();
  const label = error ? 'Browsers copy only over HTTPS. Select the text instead.' : `Copy ${what}`;
  return (
    <div className={classes.copyable}>
      <pre>{text}</pre>
      <Tooltip label={copied ? 'Copied' : label}>
        <ActionIcon variant="subtle" color="gray" aria-label={label} onClick={() => copy(text)}>
          {copied ? <Check size={15} /> : <Copy size={15} />}
        </ActionIcon>
      </Tooltip>
    </div>
  );
}
