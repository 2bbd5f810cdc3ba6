import type { Step } from '#contract';
import type { Performed, PhoneCommand } from '#script';
import type { Command, Turn } from './command.js';
import * as device from './device.js';
import * as seeing from './seeing.js';
import * as touching from './touching.js';
import * as typing from './typing.js';

const COMMANDS: { [Name in PhoneCommand]: Command<Name> } = {
  ...device,
  ...seeing,
  ...touching,
  ...typing,
  killApp: (turn, args) => device.stopApp(turn, args),
};

/** Plays one of Maestro's commands, whose arguments have been checked. */
export function playCommand({ tool, args, optional }: Step, turn: Turn): Promise<Performed> {
  const command = COMMANDS[tool as PhoneCommand] as (turn: Turn, args: unknown) => Promise<Performed>;
  return command({ ...turn, optional }, args);
}
