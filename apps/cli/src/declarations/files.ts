import type { Command } from 'commander';
import { lazily, option } from './options.js';

export function declareFiles(program: Command): void {
  program
    .command('lint <files...>')
    .description('check scripts, without a farm')
    .addOption(option.json())
    .action(lazily(() => import('../commands/lint.js'), 'lint'));
  program
    .command('inspect <files...>')
    .description('print what look would answer for saved page sources, without a farm')
    .option('--detail', 'add ids and frames')
    .addOption(option.json())
    .action(lazily(() => import('../commands/inspect.js'), 'inspect'));
}
