import { FileButton } from '@mantine/core';
import { ArrowLeft, House, PackagePlus, RotateCwSquare, Volume1, Volume2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Control } from './control.js';
import type { Hand } from './hand.js';
import classes from './live.module.css';

interface ControlsProps {
  hand: Hand;
  isTurned: boolean;
  isInstalling: boolean;
  install(this: void, build: File): void;
  /** Further controls. */
  children: ReactNode;
}

export function Controls({ hand, isTurned, isInstalling, install, children }: ControlsProps): ReactNode {
  const press = (name: string) => (): void => hand.do('press_button', { name });
  const rotate = (): void => hand.do('rotate', { to: isTurned ? 'portrait' : 'landscape_left' });
  return (
    <div className={classes.controls}>
      <Control label="Back" icon={ArrowLeft} onClick={() => hand.do('back')} />
      <Control label="Home" icon={House} onClick={press('home')} />
      <Control label="Volume down" icon={Volume1} onClick={press('volumeDown')} />
      <Control label="Volume up" icon={Volume2} onClick={press('volumeUp')} />
      <Control label="Rotate" icon={RotateCwSquare} onClick={rotate} />
      {/* The key empties the chooser, so that a rebuilt file of the same name can be chosen again. */}
      <FileButton key={String(isInstalling)} accept=".apk,.ipa,.zip" onChange={(build) => build && install(build)}>
        {({ onClick }) => (
          <Control label="Install a build" icon={PackagePlus} isBusy={isInstalling} onClick={onClick} />
        )}
      </FileButton>
      {children}
    </div>
  );
}
