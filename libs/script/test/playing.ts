import { ToolError } from '#contract';
import { interpret, readScript } from '#script';

/** Reads the first of these files, which may name the others. */
export function readAmong(files) {
  const open = (file) => {
    const text = files[file.replaceAll('\\', '/')];
    if (text === undefined) throw new ToolError('not_found', 'no such file');
    return Buffer.from(text);
  };
  const [first] = Object.keys(files);
  return readScript(first, open(first), open);
}

export const flow = (commands, header = '') => `appId: com.example\n${header}\n---\n${commands}`;

/** Plays files on a player that only notes what it is asked. `answer` may throw, or say what was read. */
export async function play(files, { answer = () => ({}), world, ...options } = {}) {
  const { script, problems } = readAmong(files);
  expect(problems).toEqual([]);
  const asked = [];
  const results = [];
  const perform = async (step) => {
    asked.push(step);
    return { message: 'Done.', ...answer(step, player) };
  };
  const player = {
    platform: 'ios',
    httpOrigins: [],
    signal: new AbortController().signal,
    actions: 0,
    perform,
    command: perform,
    holds: async ({ text }) => text === 'here',
    expect: async (args) => void (await perform({ tool: 'expect', args })),
    isAppsDoing: ({ code }) => ['not_found', 'expect_failed'].includes(code),
    ...world,
  };
  const { failure } = await interpret(script, player, { ...options, firstNumber: 1, onStep: (it) => results.push(it) });
  const typed = asked.flatMap(({ tool, args }) => (/^(type_text|inputText)$/.test(tool) ? args.text : []));
  return { asked, typed, results, failure: failure?.result, statuses: results.map(({ status }) => status) };
}
