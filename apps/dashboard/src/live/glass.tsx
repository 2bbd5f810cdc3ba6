import { Loader, Text } from '@mantine/core';
import { EyeOff, Hourglass, Unplug } from 'lucide-react';
import { type PointerEvent, type ReactNode, type RefObject, useEffect, useRef, useState } from 'react';
import { type Spot, spotOf, touchBetween, wheelOver } from './gestures.js';
import type { Hand } from './hand.js';
import classes from './live.module.css';
import type { Picture } from './picture.js';

const COVERS = {
  coming: { icon: <Loader size={18} color="gray" />, words: 'Waiting for the picture' },
  late: {
    icon: <Hourglass size={20} />,
    words: 'This picture is out of date, and takes no clicks until a new one comes.',
  },
  withheld: {
    icon: <EyeOff size={20} />,
    words: "Hidden: this screen is outside the session's apps, or could show a secret.",
  },
  away: { icon: <Unplug size={20} />, words: 'The phone sends no picture. It shows again when the phone is back.' },
};

interface GlassProps {
  name: string;
  canvas: RefObject<HTMLCanvasElement | null>;
  state: Picture['state'];
  /** Absent for someone who only watches. */
  hand?: Hand;
  onClick(this: void): void;
  children?: ReactNode;
}

/** The phone's screen, and the pointer on it. */
export function Glass({ name, canvas, state, hand: given, onClick, children }: GlassProps): ReactNode {
  // An old picture is nothing to aim at.
  const hand = state === 'shown' ? given : undefined;
  const down = useRef<Spot>(undefined);
  const [finger, setFinger] = useState<Spot>();

  // React's own wheel listener is passive, and could not keep the page from scrolling too.
  useEffect(() => {
    const picture = canvas.current;
    if (!picture || !hand) return;
    const scrollOf = wheelOver(picture);
    const onWheel = (event: WheelEvent): void => {
      if (event.ctrlKey) return;
      event.preventDefault();
      const scroll = scrollOf(event);
      if (scroll) hand.do(scroll.tool, scroll.args);
    };
    picture.addEventListener('wheel', onWheel, { passive: false });
    return () => picture.removeEventListener('wheel', onWheel);
  }, [canvas, hand]);

  const at = (event: PointerEvent): Spot => spotOf(event.nativeEvent, event.currentTarget);
  function land(event: PointerEvent): void {
    if (!hand || event.button !== 0 || !event.isPrimary) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    down.current = at(event);
    setFinger(down.current);
  }
  function forget(): void {
    down.current = undefined;
    setFinger(undefined);
  }
  function lift(event: PointerEvent): void {
    if (!down.current || !event.isPrimary) return;
    const { tool, args } = touchBetween(down.current, at(event));
    hand?.do(tool, args);
    forget();
    if (event.pointerType === 'mouse') onClick();
  }

  return (
    <div className={classes.glass}>
      <canvas
        ref={canvas}
        role="img"
        aria-label={`The screen of ${name}`}
        data-state={state}
        data-touchable={hand && ''}
        onPointerDown={land}
        onPointerMove={(event) => down.current && setFinger(at(event))}
        onPointerUp={lift}
        onPointerCancel={forget}
      />
      {finger && <span className={classes.finger} style={{ left: `${100 * finger.x}%`, top: `${100 * finger.y}%` }} />}
      {state !== 'shown' && (
        <div className={classes.cover} data-state={state}>
          {COVERS[state].icon}
          <Text size="xs">{COVERS[state].words}</Text>
        </div>
      )}
      {children}
    </div>
  );
}
