import type { Command } from 'commander';
import { lazily, option } from './options.js';

export function declareFiles(program: Command): void {
  program
    .command('lint <files...>')
    .description('check scripts, Maestro flows and settings in files, folders and globs, without a farm')
    .addOption(option.json())
    .action(lazily(() => import('../commands/lint.js'), 'lint'));
  program
    .command('schema')
    .description('print the JSON Schema of a script, for editors')
    .action(lazily(() => import('../commands/lint.js'), 'schema'));
  program
    .command('inspect <files...>')
    .description('print what look would answer for saved page sources, without a farm')
    .option('--detail', 'add ids and frames')
    .addOption(option.json())
    .action(lazily(() => import('../commands/inspect.js'), 'inspect'));
}
