// Tokens (o200k_base) in what `look` answers for real page sources, beside what other tools answer for the same.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspectSource } from '#screen';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

const TARGET = 8880;
const FOLDERS = { ios: 'ios', android: 'android/uiautomator' };

const captures = process.env.TAPYARD_CAPTURES;
if (!captures) {
  console.error('Set TAPYARD_CAPTURES to the folder of captures. ../facts/peer-tokens.tsv must be beside it.');
  process.exit(2);
}

const [columns, ...lines] = readFileSync(join(captures, '../facts/peer-tokens.tsv'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split('\t'));
const peers = lines
  .map((cells) => Object.fromEntries(columns.map((column, index) => [column, cells[index]])))
  .filter(({ capture }) => capture.endsWith('.xml'));

const table = {};
const total = { tapyard: 0, 'agent-device': 0, 'mobile-mcp': 0 };
for (const peer of peers) {
  const source = readFileSync(join(captures, FOLDERS[peer.platform], peer.capture), 'utf8');
  const row = {
    tapyard: countTokens(inspectSource(source)),
    'agent-device': Number(peer.agent_device_full),
    'mobile-mcp': Number(peer.mobile_mcp_default || peer.mobile_mcp_legacy),
  };
  table[`${peer.platform}/${peer.capture}`] = row;
  for (const tool of Object.keys(total)) total[tool] += row[tool];
}

console.table({ ...table, [`all ${peers.length}`]: total });
console.log(`${total.tapyard} tokens; the target is ${TARGET} or fewer.`);
process.exitCode = total.tapyard <= TARGET ? 0 : 1;
