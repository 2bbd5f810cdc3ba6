// The farm's tools take the names of uploads. On the user's own computer, a path may stand where a name does.
import type { FarmClient } from '#client';
import { TOOLS, uploadOfferSchema } from '#contract';
import { UserError } from '../terminal/failure.js';
import { contentOf } from './content.js';

type Arguments = Record<string, unknown>;
type Naming = (tool: string, path: string) => Promise<string>;

export const PATH_HINT = "A path on this computer, such as ./file, may stand in place of an upload's name.";

function isObject(value: unknown): value is Arguments {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

async function inOrder(items: unknown[], change: (item: unknown) => Promise<unknown>): Promise<unknown[]> {
  const changed: unknown[] = [];
  for (const item of items) changed.push(await change(item));
  return changed;
}

/** The arguments with a name, or a script, in place of each path, also inside `tools` and the steps of `run`. */
async function withNames(tool: unknown, args: Arguments, nameFor: Naming): Promise<Arguments> {
  if (tool === 'tools' && isObject(args.arguments)) {
    return { ...args, arguments: await withNames(args.name, args.arguments, nameFor) };
  }
  if (tool === 'run' && Array.isArray(args.steps)) {
    const named = (step: unknown): Promise<unknown> =>
      isObject(step) ? withNames(step.tool, step, nameFor) : Promise.resolve(step);
    return { ...args, steps: await inOrder(args.steps, named) };
  }
  if (tool === 'replay' && typeof args.path === 'string') {
    const { path, ...rest } = args;
    const { ownScript } = await import('../library/own-script.js');
    return { ...rest, script: ownScript(path) };
  }
  const declared = TOOLS.find(({ name }) => name === tool);
  const argument = declared?.uploads?.argument;
  if (!declared || argument === undefined || !(argument in args)) return args;
  const named = (value: unknown): Promise<unknown> =>
    typeof value === 'string' && /[/\\]/.test(value) ? nameFor(declared.name, value) : Promise.resolve(value);
  const given = args[argument];
  return { ...args, [argument]: await (Array.isArray(given) ? inOrder(given, named) : named(given)) };
}

/** Checks the files, and gives the arguments with stand-in names, so that they can be checked before a lease. */
export function checkOwnFiles(tool: string, args: Arguments): Promise<Arguments> {
  return withNames(tool, args, (_tool, path) => contentOf(path).then(() => 'upload'));
}

/** Each file goes to a URL of the session's own, so that two users' `app-debug.apk` never cross. */
export function uploadOwnFiles(
  { farm, sessionId, signal }: { farm: FarmClient; sessionId: string; signal: AbortSignal },
  tool: string,
  args: Arguments,
): Promise<Arguments> {
  return withNames(tool, args, async (taker, path) => {
    const content = await contentOf(path);
    const { code, text, data } = await farm.callTool(sessionId, taker, {}, signal);
    if (code) throw new UserError(text.replace(/^Error \w+: /, ''), code);
    return (await farm.uploadOffered(uploadOfferSchema.parse(data), content, signal)).name;
  });
}
