// Stands in for xcrun: the spec that runs it decides each answer.
import { text } from 'node:stream/consumers';

const childEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('SIMCTL_CHILD_')));
const body = JSON.stringify({ args: process.argv.slice(2), childEnv, input: await text(process.stdin) });
const {
  stdout = '',
  stderr = '',
  code = 0,
} = await (await fetch(process.env.SCRIPT_URL, { method: 'POST', body })).json();
process.stdout.write(stdout);
process.stderr.write(stderr);
process.exitCode = code;
