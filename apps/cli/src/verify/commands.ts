import { type Command, Option } from 'commander';
import type { VerifyOptions } from './verify.js';

export function addVerifyCommand(program: Command): void {
  program
    .command('verify')
    .description("run the driver contract and the timings in a phone's Settings app, and write a report")
    .option('--device <id>', 'use this phone')
    .addOption(new Option('--platform <name>', 'use a phone of this platform').choices(['ios', 'android']))
    .option('--report <file>', 'where to write the report', 'tapyard-verify.md')
    .option('--data <dir>', 'use the local farm of this folder (default: TAPYARD_DATA, else ~/.tapyard)')
    .action(async (options: VerifyOptions) => (await import('./verify.js')).verify(options));
}
