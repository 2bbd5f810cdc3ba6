// Maestro's commands, with the keys and defaults of its Yaml*.kt readers. `label` and `optional` are the step's own.
import { z } from 'zod';
import {
  didYouMean,
  fields,
  flowFlag,
  flowNumber,
  flowPoint,
  flowSelectorSchema,
  flowText,
  LIMITS,
  namingKeysOf,
  ToolError,
  uploadNameSchema,
} from '#contract';
import { quoted } from '../readers/document.js';

/** How long Maestro looks for an element, and for one that is optional or only a condition (Orchestra.kt). */
export const LOOKUP_MS = 17_000;
export const OPTIONAL_LOOKUP_MS = 7000;
const SCROLLING_MS = 20_000;

interface Declaration<Input extends z.ZodType = z.ZodType> {
  input: Input;
  /** The key that a bare value stands for, as in `launchApp: com.example`. */
  short?: string;
}

function command<Shape extends z.ZodRawShape>(
  shape: Shape,
  short?: string,
): Declaration<z.ZodObject<Shape, z.core.$strict>> {
  return { input: fields(shape), short };
}

/** One of `names`, in any case, with or without spaces and underscores. */
function oneOf<const Name extends string>(...names: [Name, ...Name[]]): z.ZodType<Name> {
  const plain = (name: unknown): string => String(name).toLowerCase().replace(/[ _]/g, '');
  return z.preprocess((given) => names.find((name) => plain(name) === plain(given)) ?? given, z.enum(names));
}

/** A misspelt key is told of once, and not again as a missing one. */
const NAME_AN_ELEMENT = {
  error: 'name an element, as by text or id',
  when: ({ issues }: { issues: unknown[] }) => issues.length === 0,
};
const element = flowSelectorSchema.refine((selector) => namingKeysOf(selector).length > 0, NAME_AN_ELEMENT);
const onElement = { input: element, short: 'text' };
const onElementOrPoint = {
  input: flowSelectorSchema.refine((it) => namingKeysOf(it).length > 0 || it.point, NAME_AN_ELEMENT),
  short: 'text',
};

const direction = oneOf('up', 'down', 'left', 'right');
/** Suites write very large times to mean no limit. The script's own deadline still holds. */
const milliseconds = flowNumber(0, Infinity);
const flag = flowFlag.optional();
const appId = flowText;
const permissions = z.record(z.string(), oneOf('allow', 'deny', 'unset', 'always', 'inuse', 'never', 'limited'));
const length = flowNumber(-Infinity, 10_000).default(8);
const place = z.string().regex(/^\s*-?\d+(\.\d+)?\s*,\s*-?\d+(\.\d+)?\s*$/, 'expected "latitude, longitude"');

export const KEYS = {
  Enter: 'enter',
  Backspace: 'delete',
  Back: 'back',
  Home: 'home',
  Lock: 'power',
  Power: 'power',
  Tab: 'tab',
  Escape: 'escape',
  'Volume Up': 'volumeUp',
  'Volume Down': 'volumeDown',
  'Remote Dpad Up': 'dpadUp',
  'Remote Dpad Down': 'dpadDown',
  'Remote Dpad Left': 'dpadLeft',
  'Remote Dpad Right': 'dpadRight',
  'Remote Dpad Center': 'dpadCenter',
  'Remote Media Play Pause': 'playPause',
  'Remote Menu': 'menu',
};
type Key = keyof typeof KEYS;

export const whenSchema = fields({
  platform: oneOf('ios', 'android', 'web').optional(),
  visible: element.optional(),
  notVisible: element.optional(),
  true: flowText.optional(),
  label: flowText.optional(),
  optional: flag,
});

/** The commands that need a phone. The engine has a handler for each. */
const ON_THE_PHONE = {
  tapOn: onElementOrPoint,
  doubleTapOn: onElementOrPoint,
  longPressOn: onElementOrPoint,
  // Maestro passes one that names nothing, and suites have such.
  assertVisible: { input: flowSelectorSchema, short: 'text' },
  assertNotVisible: onElement,
  copyTextFrom: onElement,
  extendedWaitUntil: {
    input: fields({
      visible: element.optional(),
      notVisible: element.optional(),
      timeout: milliseconds.default(LOOKUP_MS),
    }).refine(({ visible, notVisible }) => visible ?? notVisible, 'give visible or notVisible'),
  },
  waitForAnimationToEnd: command({ timeout: milliseconds.default(15_000) }),
  // Maestro passes over any other key here, and suites give an `id`.
  inputText: { input: z.object({ text: flowText }), short: 'text' },
  eraseText: command({ charactersToErase: flowNumber(0, 10_000).default(50) }, 'charactersToErase'),
  pressKey: command({ key: oneOf(...(Object.keys(KEYS) as [Key, ...Key[]])) }, 'key'),
  hideKeyboard: command({}),
  back: command({}),
  scroll: command({}),
  scrollUntilVisible: command({
    element,
    direction: direction.default('down'),
    timeout: flowNumber(-Infinity, Infinity)
      .default(SCROLLING_MS)
      .transform((ms) => (ms < 0 ? SCROLLING_MS : ms)),
    speed: flowNumber(-Infinity, Infinity).optional(),
    visibilityPercentage: flowNumber(-Infinity, Infinity).default(100),
    centerElement: flag,
    waitToSettleTimeoutMs: milliseconds.optional(),
  }),
  swipe: {
    input: fields({
      direction: direction.optional(),
      from: element.optional(),
      start: flowPoint.optional(),
      end: flowPoint.optional(),
      duration: flowNumber(0, 30_000).default(400),
      waitToSettleTimeoutMs: milliseconds.optional(),
    }).refine(
      ({ direction, start, end }) => (direction ? !start && !end : start && end),
      'give start and end, or else a direction',
    ),
  },
  launchApp: command(
    {
      appId,
      clearState: flag,
      clearKeychain: flag,
      stopApp: flowFlag.default(true),
      permissions: permissions.optional(),
      arguments: z.record(z.string(), z.union([z.boolean(), flowText])).optional(),
    },
    'appId',
  ),
  stopApp: command({ appId }, 'appId'),
  killApp: command({ appId }, 'appId'),
  clearState: command({ appId }, 'appId'),
  setPermissions: command({ appId, permissions }),
  openLink: command({ link: flowText, browser: flag, autoVerify: flag }, 'link'),
  setLocation: command({ latitude: flowNumber(-90, 90), longitude: flowNumber(-180, 180) }),
  travel: command({ points: z.array(place).min(1).max(1000), speed: flowNumber(0.01, Infinity).default(4) }),
  setOrientation: command({ orientation: oneOf('portrait', 'landscape_left', 'landscape_right') }, 'orientation'),
  setAirplaneMode: command({ value: oneOf('enabled', 'disabled') }, 'value'),
  toggleAirplaneMode: command({}),
  addMedia: command({ files: z.array(uploadNameSchema).min(1).max(LIMITS.mediaPerCall) }, 'files'),
  takeScreenshot: command({ path: flowText, cropOn: element.optional() }, 'path'),
};

/** The commands that the interpreter plays itself, or turns into one of the above. */
const IN_THE_INTERPRETER = {
  assertTrue: command({ condition: flowText }, 'condition'),
  evalScript: command({ script: flowText }, 'script'),
  runScript: command({ file: z.string() }, 'file'),
  setClipboard: command({ text: flowText }, 'text'),
  pasteText: command({}),
  inputRandomText: command({ length }),
  inputRandomNumber: command({ length }),
  inputRandomEmail: command({}),
  inputRandomPersonName: command({}),
  inputRandomCityName: command({}),
  inputRandomCountryName: command({}),
  inputRandomColorName: command({}),
  clearKeychain: command({}),
  startRecording: command({ path: flowText }, 'path'),
  stopRecording: command({}),
};

const COMMANDS = { ...ON_THE_PHONE, ...IN_THE_INTERPRETER };
export type PhoneCommand = keyof typeof ON_THE_PHONE;
export type OwnCommand = keyof typeof IN_THE_INTERPRETER;
export type CommandArgs<Name extends keyof typeof COMMANDS> = z.output<(typeof COMMANDS)[Name]['input']>;

/** These hold other commands, and are read into the script's own `sequence` and `include`. */
export const BLOCK_COMMANDS = ['runFlow', 'repeat', 'retry'];

const NEEDS_AI = "It needs Maestro's cloud service.";
const NO_DARK_MODE = 'Tapyard neither sets nor reads the appearance.';

export const REFUSED_COMMANDS: Record<string, string> = {
  assertScreenshot: 'Maestro compares pictures by other rules. Use compare_screen in a script.',
  assertWithAI: NEEDS_AI,
  assertNoDefectsWithAI: NEEDS_AI,
  extractTextWithAI: NEEDS_AI,
  setDarkMode: NO_DARK_MODE,
  toggleDarkMode: NO_DARK_MODE,
  assertDarkMode: NO_DARK_MODE,
  assertLightMode: NO_DARK_MODE,
};

export const SUPPORTED_COMMANDS = [...Object.keys(COMMANDS), ...BLOCK_COMMANDS];

/** @throws ToolError `bad_params` */
export function commandNamed(name: string): Declaration {
  if (Object.hasOwn(COMMANDS, name)) return COMMANDS[name as keyof typeof COMMANDS];
  if (Object.hasOwn(REFUSED_COMMANDS, name)) {
    throw new ToolError('bad_params', `${name} is not supported. ${REFUSED_COMMANDS[name]}`);
  }
  throw new ToolError('bad_params', `There is no command ${quoted(name)}.${didYouMean(name, SUPPORTED_COMMANDS)}`);
}
