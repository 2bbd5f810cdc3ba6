import { type PlayOptions, type Step, ToolError } from '#contract';
import { quoted } from '../readers/document.js';

export function missingVariable(name: string): string {
  return `The variable ${quoted(name)} has no value. Give it with -e NAME=VALUE.`;
}

/** The variables of one attempt. */
export class Variables {
  private readonly values: Map<string, string>;
  private readonly secrets: string[];

  constructor(environment: Record<string, string> | undefined, { variables, secrets = {} }: PlayOptions) {
    this.values = new Map(Object.entries({ ...environment, ...variables, ...secrets }));
    this.secrets = Object.values(secrets).filter((secret) => secret !== '');
  }

  get(name: string): string | undefined {
    return this.values.get(name);
  }

  /** @throws ToolError `bad_params` */
  required(name: string): string {
    const value = this.values.get(name);
    if (value === undefined) throw new ToolError('bad_params', missingVariable(name));
    return value;
  }

  set(name: string, value: string): void {
    this.values.set(name, value);
  }

  entries(): [string, string][] {
    return [...this.values];
  }

  /** Sets these for as long as `task` runs. */
  async within(given: Record<string, string>, task: () => Promise<void>): Promise<void> {
    const before = Object.keys(given).map((name) => ({ name, value: this.values.get(name) }));
    for (const [name, value] of Object.entries(given)) this.values.set(name, value);
    try {
      await task();
    } finally {
      for (const { name, value } of before) {
        if (value === undefined) this.values.delete(name);
        else this.values.set(name, value);
      }
    }
  }

  /** A step that types a secret is secure, by whatever way the secret came into its text. */
  guarded(step: Step): Step {
    const { text } = step.args;
    const isTyped = typeof text === 'string' && ['type_text', 'inputText'].includes(step.tool);
    return isTyped && this.secrets.some((secret) => text.includes(secret)) ? { ...step, secure: true } : step;
  }
}
