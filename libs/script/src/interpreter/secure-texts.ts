import { type Part, type PlayOptions, type Script, type Step, ToolError } from '#contract';
import { fill } from '../templates.js';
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
