import { UserError } from '../terminal/failure.js';

export interface VariableOptions {
  env?: string[];
  secret?: string[];
}

type Values = Record<string, string>;

/** No message quotes what was given, since that may be a secret. */
export function variablesOf({ env = [], secret = [] }: VariableOptions): { variables: Values; secrets: Values } {
  const variables = new Map<string, string>();
  for (const pair of env) {
    const split = pair.indexOf('=');
    if (split < 1) throw new UserError('-e takes NAME=value.');
    variables.set(pair.slice(0, split), pair.slice(split + 1));
  }
  const secrets = new Map<string, string>();
  for (const name of new Set(secret)) {
    const value = variables.get(name) ?? process.env[name];
    if (typeof value !== 'string' || value === '') {
      const which = /^[A-Z][A-Z_]*$/.test(name) ? name : 'one that was named';
      throw new UserError(
        `--secret takes the name of a variable from -e or the environment, and ${which} has no value.`,
      );
    }
    secrets.set(name, value);
    variables.delete(name);
  }
  return { variables: Object.fromEntries(variables), secrets: Object.fromEntries(secrets) };
}
