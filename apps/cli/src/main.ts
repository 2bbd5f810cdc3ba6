import { CommanderError } from 'commander';
import { buildProgram } from './program.js';
import { describeFailure, EXIT } from './terminal/failure.js';
import { printJsonLine, warn } from './terminal/output.js';

const program = buildProgram();
let answersInJson = false;
program.hook('preAction', (_program, command) => {
  answersInJson = command.name() === 'watch' || command.opts().json === true;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    // Commander has printed the help, or what was wrong with the arguments.
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.couldNotStart;
  } else {
    const failure = describeFailure(error);
    if (answersInJson) printJsonLine({ ok: false, ...failure });
    warn(failure.text);
    process.exitCode = EXIT.couldNotStart;
  }
}
