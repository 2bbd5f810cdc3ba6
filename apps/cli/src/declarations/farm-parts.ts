import { type Command, Option } from 'commander';
import { collect, lazily, option, parsePort } from './options.js';

export function declareFarmParts(program: Command): void {
  program
    .command('up')
    .description('run a farm on this computer: the server and a host')
    .option('--demo', 'add a virtual iPhone and a virtual Android phone')
    .addOption(option.profile())
    .addOption(option.port())
    .addOption(option.data())
    .addOption(option.listen())
    .addOption(option.publicUrl())
    .addOption(option.discover())
    .action(lazily(() => import('../up/up.js'), 'up'));
  program
    .command('server')
    .description('run the control plane alone')
    .addOption(option.port())
    .addOption(option.data())
    .addOption(option.listen())
    .addOption(option.publicUrl())
    .action(lazily(() => import('../commands/server.js'), 'server'));
  program
    .command('host')
    .description("serve this computer's phones to a farm")
    .option('--name <name>', "the host's name, and its phone's (default: the computer's name)")
    .option('--data <dir>', 'where the host keeps its credential and journal (default: ~/.tapyard/hosts/NAME)')
    .option('--wda <url>', 'serve a WebDriverAgent that is already running; may be repeated', collect)
    .option('--mjpeg <url>', 'the picture stream of each --wda, in the same order', collect)
    .addOption(option.dedicated())
    .addOption(option.personal())
    .addOption(option.discover())
    .action(lazily(() => import('../commands/host.js'), 'host'));
  program
    .command('virtual')
    .description('run a virtual phone alone')
    .addOption(new Option('--platform <name>', 'which phone').choices(['ios', 'android']).default('ios'))
    .addOption(option.profile())
    .option('--capture <file>', 'show this saved page source as the screen')
    .option('--no-stream', "leave out the iPhone's picture stream")
    .option('--port <n>', "WebDriverAgent's port, or adbd's (default: a free one)", parsePort)
    .addOption(option.json())
    .action(lazily(() => import('../commands/virtual.js'), 'virtual'));
}
