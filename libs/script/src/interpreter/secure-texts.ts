import { type Part, type PlayOptions, type Script, type Step, ToolError } from '#contract';
import { everyStep } from '../checking.js';
import { accountFieldOf, expressionsIn, fill } from '../templates.js';
import { Variables } from './variables.js';

function secureSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => (step.secure ? [step] : secureSteps(step.steps ?? [])));
}

/** The secrets that are plain before a script begins. A text that hangs on what it captures is known only when typed. */
export async function secretsOf(script: Part & Pick<Script, 'parts'>, options: PlayOptions): Promise<string[]> {
  const secrets = Object.values(options.secrets ?? {});
  for (const { dialect, variables: defaults, steps, cleanup = [] } of [script, ...Object.values(script.parts ?? {})]) {
    const variables = new Variables({ ...defaults, ...script.variables }, options);
    for (const { args } of secureSteps([...steps, ...cleanup])) {
      if (typeof args.text !== 'string') continue;
      try {
        secrets.push(await fill(args.text, dialect, (name) => variables.required(name)));
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
      }
    }
  }
  return secrets;
}

/** Whether a secure step's text stands in the script: in the step, or as a default or a `with` of its variables. */
export function holdsSecureText(script: Script): boolean {
  const steps = everyStep(script).map(({ step }) => step);
  const given = [script, ...steps].flatMap(({ variables = {} }) => Object.entries(variables));
  const unread = new Map(given.map(([name]) => [name, [] as string[]]));
  for (const [name, value] of given) unread.get(name)?.push(value);
  const texts = steps.flatMap((step) => (step.secure && !accountFieldOf(step) ? [step.args.text] : []));
  // The list grows while it is read.
  for (const text of texts) {
    if (typeof text !== 'string' || text === '') continue;
    const names = expressionsIn(text, script.dialect);
    if (names.length === 0) return true;
    for (const name of names) {
      texts.push(...(unread.get(name) ?? []));
      unread.delete(name);
    }
  }
  return false;
}
