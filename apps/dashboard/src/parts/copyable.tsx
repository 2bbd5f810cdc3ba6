import { ActionIcon, Tooltip } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { Check, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import classes from './parts.module.css';

/** A command, link or secret to take elsewhere. `what` completes "Copy …". */
export function Copyable({ text, what }: { text: string; what: string }): ReactNode {
  const { copy, copied, error } = useClipboard();
  const shown = useRef<HTMLPreElement>(null);
  // A page that came over plain HTTP from another computer has no clipboard. Each failure is a new error.
  useEffect(() => {
    if (error && shown.current) getSelection()?.selectAllChildren(shown.current);
  }, [error]);
  const label = error ? 'Press Ctrl-C or ⌘C to copy the selected text' : `Copy ${what}`;
  return (
    <div className={classes.copyable}>
      <pre ref={shown}>{text}</pre>
      <Tooltip label={copied ? 'Copied' : label}>
        <ActionIcon variant="subtle" color="gray" aria-label={label} onClick={() => copy(text)}>
          {copied ? <Check size={15} /> : <Copy size={15} />}
        </ActionIcon>
      </Tooltip>
    </div>
  );
}
