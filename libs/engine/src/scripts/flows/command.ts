import type { Coordinate, Permission, Step } from '#contract';
import type { Screen } from '#screen';
import type { CommandArgs, Performed, PhoneCommand } from '#script';
import type { Hands } from '../../phone.js';

/** What lasts from one command of a flow to the next. */
export interface FlowState {
  /** What each app's permissions were last set to, so that each launch need not set them again. */
  permissions: Map<string, Partial<Record<Permission, string>>>;
  isOffline: boolean;
}

/** One of Maestro's commands, while it runs. */
export interface Turn {
  hands: Hands;
  flow: FlowState;
  /** How long ago the flow last acted, which Maestro takes off a time-out. */
  idleMs: number;
  optional?: boolean;
  /** Calls a tool, under the policy's rules for it. */
  call(this: void, tool: string, args: Step['args']): Promise<Performed>;
}

export type Command<Name extends PhoneCommand> = (turn: Turn, args: CommandArgs<Name>) => Promise<Performed>;

export function notDone(why: string): Performed {
  return { skipped: true, message: `Not done: ${why}` };
}

/** A point as a flow writes it. One percent sign makes both numbers shares, and Android's others are pixels. */
export function coordinatesOf(point: string, { nativeScale = 1 }: Screen): { x: Coordinate; y: Coordinate } {
  const [x = 0, y = 0] = point.split(',').map((number) => Number.parseFloat(number));
  return point.includes('%') ? { x: `${x}%`, y: `${y}%` } : { x: x / nativeScale, y: y / nativeScale };
}
