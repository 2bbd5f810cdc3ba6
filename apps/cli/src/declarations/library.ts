import type { Command } from 'commander';
import { lazily, option } from './options.js';

export function declareLibrary(program: Command): void {
  const library = (): Promise<typeof import('../library/commands.js')> => import('../library/commands.js');
  const scripts = program
    .command('scripts')
    .description("list the project's saved scripts")
    .addOption(option.farm())
    .addOption(option.json())
    .action(lazily(library, 'listScripts'));
  scripts
    .command('show <name> [version]')
    .description('print one as a file for lint and replay; by default its newest version')
    .action(lazily(library, 'showScript'));
  scripts.command('versions <name>').description('list its versions').action(lazily(library, 'listVersions'));
  scripts
    .command('save <file> [name]')
    .description("save a file as the next version of a name; by default the file's")
    .action(lazily(library, 'saveScript'));
  scripts
    .command('remove <name>')
    .description('remove one, with all its versions')
    .action(lazily(library, 'removeScript'));
}
