import { type Gate, type Step, ToolError } from '#contract';
import type { Performed, Player } from '../interpreter/player.js';
import type { Variables } from '../interpreter/variables.js';
import { quoted } from '../readers/document.js';
import { expressionsIn, fill } from '../templates.js';
import { accepted, checkStepArguments } from '../words.js';
import { type CommandArgs, OPTIONAL_LOOKUP_MS, type OwnCommand, whenSchema } from './commands.js';
import { Sandbox } from './javascript/sandbox.js';
import { randomText } from './random-texts.js';

/** The commands after which Maestro does not start its time-outs anew. */
const ONLY_LOOKS = /^(assert|extendedWaitUntil|copyTextFrom|takeScreenshot|set(Clipboard|Permissions))/;

const NO_VIDEO: Performed = { skipped: true, message: 'Not done: no video is recorded. Each step has a picture.' };

function isTrue(value: string): boolean {
  const text = value.trim();
  return !['', 'false', 'undefined', 'null'].includes(text.toLowerCase()) && Number(text) !== 0;
}

/** What Maestro's commands share while a flow plays: its JavaScript, its clipboard, and its clock. */
export class Flow {
  private sandbox?: Sandbox;
  private copiedText?: string;
  private logs: string[] = [];
  private actedAt = performance.now();

  private readonly commands: { [Name in OwnCommand]: (args: CommandArgs<Name>) => Promise<Performed> | Performed } = {
    assertTrue: ({ condition }) => {
      if (isTrue(condition)) return { message: 'It is true.' };
      throw new ToolError('expect_failed', `The condition is ${quoted(condition)}.`);
    },
    evalScript: async ({ script }) => {
      for (const expression of expressionsIn(script, 'maestro')) await this.evaluate(expression);
      return { message: 'Evaluated it.' };
    },
    runScript: async ({ file }) => {
      await this.run(this.sources[file] ?? '');
      return { message: 'Ran it.' };
    },
    setClipboard: ({ text }) => ({ message: 'Kept the text for pasteText.', text }),
    pasteText: () => (this.copiedText ? this.type(this.copiedText) : { message: 'Nothing had been copied.' }),
    inputRandomText: ({ length }) => this.type(randomText.letters(length)),
    inputRandomNumber: ({ length }) => this.type(randomText.digits(length)),
    inputRandomEmail: () => this.type(randomText.email()),
    inputRandomPersonName: () => this.type(randomText.person()),
    inputRandomCityName: () => this.type(randomText.city()),
    inputRandomCountryName: () => this.type(randomText.country()),
    inputRandomColorName: () => this.type(randomText.colour()),
    clearKeychain: () => ({ skipped: true, message: 'Not done: the keychain cannot be cleared.' }),
    startRecording: () => NO_VIDEO,
    stopRecording: () => NO_VIDEO,
  };

  constructor(
    private readonly player: Player,
    private readonly variables: Variables,
    private readonly sources: Record<string, string>,
  ) {}

  /** Most expressions only name a variable, and need no JavaScript to be loaded. */
  async evaluate(expression: string): Promise<string> {
    if (expression === '') return '';
    if (expression === 'maestro.copiedText' && this.copiedText !== undefined) return this.copiedText;
    return this.variables.get(expression) ?? this.run(expression);
  }

  /** The step with its expressions evaluated, and its arguments checked. */
  async filled(step: Step): Promise<Step> {
    const isCode = step.tool === 'evalScript' || step.tool === 'runScript';
    const args = isCode ? step.args : await this.fill(step.args);
    return { ...step, args: accepted(checkStepArguments({ ...step, args }, 'maestro')) };
  }

  async perform(step: Step): Promise<Performed> {
    const own = (this.commands as Partial<Record<string, (args: unknown) => Promise<Performed>>>)[step.tool];
    const performed = await (own ? own(step.args) : this.onThePhone(step));
    this.copiedText = performed.text ?? this.copiedText;
    if (!ONLY_LOOKS.test(step.tool)) this.actedAt = performance.now();
    const logged = this.logs.splice(0).map((line) => `Logged ${JSON.stringify(line)}.`);
    return { ...performed, message: [performed.message, ...logged].join(' ') };
  }

  /** A `when` or a `while`. As in Maestro, it waits for what it names to show, or to go. */
  async holds(gate: Gate): Promise<boolean> {
    const when = accepted(whenSchema.safeParse(await this.fill(gate)));
    if (when.platform && when.platform !== this.player.platform) return false;
    if (when.true !== undefined && !isTrue(when.true)) return false;
    if (!when.visible && !when.notVisible) return true;
    const args = { visible: when.visible, notVisible: when.notVisible, timeout: OPTIONAL_LOOKUP_MS };
    try {
      await this.onThePhone({ tool: 'extendedWaitUntil', args });
      return true;
    } catch (error) {
      if (error instanceof ToolError && error.code === 'expect_failed') return false;
      throw error;
    }
  }

  close(): void {
    this.sandbox?.close();
  }

  private fill<Value>(value: Value): Promise<Value> {
    return fill(value, 'maestro', (expression) => this.evaluate(expression));
  }

  private onThePhone(step: Step): Promise<Performed> {
    return this.player.command(this.variables.guarded(step), performance.now() - this.actedAt);
  }

  private type(text: string): Promise<Performed> {
    return this.onThePhone({ tool: 'inputText', args: { text } });
  }

  private async run(source: string): Promise<string> {
    this.sandbox ??= new Sandbox(this.player);
    try {
      const { copiedText } = this;
      const { value, logs } = await this.sandbox.evaluate({ source, variables: this.variables.entries(), copiedText });
      this.logs.push(...logs);
      return value;
    } catch (error) {
      if (error instanceof ToolError && error.code === 'bad_params') this.sandbox = undefined;
      throw error;
    }
  }
}
