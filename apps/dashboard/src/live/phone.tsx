import { Text } from '@mantine/core';
import { Bot, PackagePlus, ScrollText, User } from 'lucide-react';
import { type CSSProperties, type DragEvent, type ReactNode, useRef, useState } from 'react';
import type { Caption, Session } from '#contract';
import { Controls } from './controls.js';
import { Glass } from './glass.js';
import type { Hand } from './hand.js';
import { useInstalling } from './installing.js';
import { Keys } from './keys.js';
import classes from './live.module.css';
import { usePicture } from './picture.js';
import { Recording } from './recording.js';
import type { Painters } from './watching.js';

const AUTHORS = { agent: Bot, person: User, script: ScrollText };

function Subtitle({ caption }: { caption?: Caption }): ReactNode {
  const Author = caption && AUTHORS[caption.by];
  return (
    <div className={classes.subtitle} role="status" data-state={caption?.state}>
      {Author && <Author size={14} role="img" aria-label={`By the ${caption.by}:`} />}
      <span title={caption?.text}>{caption?.text}</span>
    </div>
  );
}

interface PhoneProps {
  session: Session;
  device: Session['devices'][number];
  painters: Painters;
  caption?: Caption;
  /** Absent for someone who only watches. */
  hand?: Hand;
  /** Drawn over the picture. */
  children?: ReactNode;
}

/** One phone in its frame, with its caption and its controls. */
export function Phone({ session, device, painters, caption, hand, children }: PhoneProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const keys = useRef<HTMLInputElement>(null);
  const { state, ratio } = usePicture(device.id, painters, canvas);
  const { mutate: install, isPending: isInstalling } = useInstalling(session.id, device.id);
  const [isDraggedOver, setDraggedOver] = useState(false);

  function onDragOver(event: DragEvent): void {
    if (!hand || !event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    // Left to the browser, the drop would open the file in place of this page.
    if (isInstalling) event.dataTransfer.dropEffect = 'none';
    else setDraggedOver(true);
  }
  function onDrop(event: DragEvent): void {
    event.preventDefault();
    setDraggedOver(false);
    const [build] = event.dataTransfer.files;
    if (build && hand && !isInstalling) install(build);
  }

  return (
    <section
      className={classes.phone}
      aria-label={device.name}
      onDragOver={onDragOver}
      onDragLeave={() => setDraggedOver(false)}
      onDrop={onDrop}
    >
      {session.devices.length > 1 && (
        <Text size="sm" fw={500} truncate maw={280}>
          {device.name}
        </Text>
      )}
      <div className={classes.body} data-platform={device.platform} style={{ '--ratio': ratio } as CSSProperties}>
        <Glass
          name={device.name}
          canvas={canvas}
          state={state}
          hand={isInstalling ? undefined : hand}
          onClick={() => keys.current?.focus({ preventScroll: true })}
        >
          {children}
          {(isDraggedOver || isInstalling) && (
            <div className={classes.cover} data-state="build">
              <PackagePlus size={22} />
              <Text size="sm">{isInstalling ? 'Installing…' : 'Drop the build to install it'}</Text>
            </div>
          )}
        </Glass>
      </div>
      <Subtitle caption={caption} />
      {hand && (
        <Controls hand={hand} isTurned={ratio > 1} isInstalling={isInstalling} install={install}>
          <Recording session={session.id} device={device.id} />
        </Controls>
      )}
      {hand && <Keys ref={keys} hand={hand} />}
    </section>
  );
}
