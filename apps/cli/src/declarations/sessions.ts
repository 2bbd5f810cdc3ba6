import type { Command } from 'commander';
import { lazily, option } from './options.js';

export function declareSessions(program: Command): void {
  const sessions = (): Promise<typeof import('../commands/sessions.js')> => import('../commands/sessions.js');
  program
    .command('sessions')
    .description('list the sessions')
    .addOption(option.farm())
    .addOption(option.json())
    .action(lazily(sessions, 'listSessions'))
    .command('end <id>')
    .description("give a session's phone back")
    .action(lazily(sessions, 'endSession'));
}
