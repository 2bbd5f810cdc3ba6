import type { Step, Target } from '#contract';

const SHOWN_CHARACTERS = 60;

function shown(value: unknown): string {
  const characters = Array.from(String(value).slice(0, 4 * SHOWN_CHARACTERS));
  const cut = characters.length > SHOWN_CHARACTERS ? '…' : '';
  return JSON.stringify(characters.slice(0, SHOWN_CHARACTERS).join('') + cut);
}

function targetWords(target: Target): string {
  if (target.x !== undefined) return `at ${target.x},${target.y}`;
  if (target.id !== undefined) return `#${shown(target.id).slice(1, -1)}`;
  return target.ref ?? shown(target.label ?? target.text);
}

/** A sign-in link carries its token in its query, fragment or user part. */
function withoutCredentials(url: string): string {
  return url.replace(/[?#].*/s, '?…').replace(/\/\/[^/]*@/, '//');
}

/** The arguments that say most about a step, in the order they read best. Typed text is never one of them. */
const TELLING_ARGUMENTS = ['app', 'url', 'action', 'name', 'direction', 'to', 'value'];

/** A step in a few plain words, such as `tap "Sign up"`. */
export function stepTitle({ tool, args }: Pick<Step, 'tool' | 'args'>): string {
  const target = tool === 'wait_for' ? args : args.target;
  return [
    tool,
    ...(target ? [targetWords(target)] : []),
    ...TELLING_ARGUMENTS.filter((key) => args[key] !== undefined).map((key) =>
      shown(key === 'url' ? withoutCredentials(String(args.url)) : args[key]),
    ),
    ...(args.gone ? ['gone'] : []),
  ].join(' ');
}
