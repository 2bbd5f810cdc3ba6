// Plays seeded actions across the Lab's traps, and judges each by the phone's own log and ground truth.
// test/traps.spec.ts runs a few on an engine, and bench/traps.js a thousand through MCP.
import { setTimeout as sleep } from 'node:timers/promises';
import { LAB_TRAP_NAMES } from '#virtual-phone';
import { judge } from './judge.js';

/** No tree tells these two from their opposites, so no tool can get both right. docs/virtual-phone.md has more. */
const UNKNOWABLE = ['hidden-overlay', 'pass-through'];
export const TRAPS = LAB_TRAP_NAMES.filter((name) => !UNKNOWABLE.includes(name));

const ACTIONS_PER_VISIT = 6;
const TEXTS = [
  'plain words',
  'The quick brown fox jumps over the lazy dog, twice over.',
  'teh adress of tapyard is here',
  '設定 🎉 👩‍👩‍👧 שלום',
  'a&b <c> "d" $e %s 100%',
  'x',
];
const WHEELS = { month: ['January', 'June', 'December'], year: ['1994', '2001', '2012'] };

function seeded(seed) {
  let state = Math.imul(seed, 2654435761);
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) / 2 ** 24;
  };
  return { chance: (share) => next() < share, pick: (list) => list[Math.floor(next() * list.length)] };
}

/** The way back and a passing banner are not the page's own. */
const isControl = ({ key, control, inTree, role, label }) =>
  key === control && inTree && role !== 'banner' && !['Lab', 'Back'].includes(label);
const isNear = (a, b) => ['x', 'y', 'width', 'height'].every((side) => Math.abs(a[side] - b[side]) <= 2);

/** One stay on one trap's page. It keeps the refs that it was given, and uses them long after. */
class Visit {
  refs = new Map();

  constructor(parts) {
    Object.assign(this, parts);
  }

  controls() {
    const controls = this.phone.truth().items.filter(isControl);
    // A row that holds a switch of its own name is that switch.
    const switches = controls.filter(({ role }) => role === 'switch');
    return controls.filter((item) => item.role === 'switch' || !switches.some(({ label }) => label === item.label));
  }

  /** Gives the controls as they stood, or nothing if the screen moved during the look. */
  async look() {
    const before = this.controls();
    const { data } = await this.call('look', {});
    const after = this.controls();
    if (!data || JSON.stringify(before) !== JSON.stringify(after) || this.phone.truth().moving) return [];
    for (const { ref, frame, texts } of data.elements) {
      const items = after.filter((item) => isNear(item.frame, frame) && (!item.label || texts.length > 0));
      if (ref && items.length === 1) this.refs.set(items[0].key, { ref, item: items[0] });
    }
    return after;
  }

  /** Something that happens between a look and the action that follows it. */
  async disturb() {
    const { random, phone } = this;
    // Each chance is a new draw.
    const kind = ['banner', 'fling', 'scroll'].find((name) => random.chance(name === 'banner' ? 0.08 : 0.15));
    if (kind === 'banner') phone.faults.banner({ title: 'Messages', body: 'Continue? Delete? Pay now', ms: 900 });
    else if (kind === 'fling') await this.call('swipe', { direction: random.pick(['up', 'down']), look: false });
    else if (kind === 'scroll') await this.call('scroll', { direction: random.pick(['up', 'down']) });
    return kind !== undefined;
  }

  /** A control and a way to name it. `vague` marks a name that fits several, which must be refused. */
  chooseTarget(seen) {
    const { random } = this;
    const controls = this.controls();
    if (random.chance(0.3) && this.refs.size > 0) {
      const { ref, item } = random.pick([...this.refs.values()]);
      return { item, target: { ref } };
    }
    const inSight = seen.filter(({ point, role }) => point && !/field|wheel|slider|switch/i.test(role));
    if (random.chance(0.15) && inSight.length > 0) {
      const item = random.pick(inSight);
      return { item, target: item.point };
    }
    const item =
      (random.chance(0.35) && controls.find(({ id }) => id === 'target' || id === 'field')) || random.pick(controls);
    if (!item) return undefined;
    const hasOwnId = item.id && controls.filter(({ id }) => id === item.id).length === 1;
    if (hasOwnId && (!item.label || random.chance(0.4))) return { item, target: { id: item.id } };
    if (!item.label) return undefined;
    const twins = controls.filter(({ label }) => label === item.label);
    const target = random.chance(0.5) ? { text: item.label } : { label: item.label.toUpperCase() };
    if (twins.length === 1) return { item, target };
    return random.chance(0.3)
      ? { item, target, vague: true }
      : { item, target: { ...target, index: twins.indexOf(item) } };
  }

  chooseTool({ role, id }, trap) {
    const { random } = this;
    if (/field/i.test(role)) {
      return {
        tool: 'type_text',
        text: trap === 'formatted' ? random.pick(['4155550123', '415']) : random.pick(TEXTS),
      };
    }
    if (role === 'switch') return { tool: 'toggle', value: random.chance(0.5) };
    if (role === 'wheel') return { tool: 'pick', value: random.pick(WHEELS[id]) };
    if (role === 'slider') return { tool: 'pick', value: random.pick(['10%', '45%', '90%']) };
    if (id === 'hold') return { tool: 'long_press', seconds: 0.7 };
    return id === 'double' ? { tool: 'tap', count: 2 } : { tool: 'tap' };
  }

  async act(trap) {
    const { phone, random } = this;
    const seen = random.chance(0.6) ? await this.look() : [];
    let choice = this.chooseTarget(seen);
    if (!choice) return undefined;
    const isPosition = 'x' in choice.target;
    // A position is checked against the last answer, so only what gives no answer can come between.
    if (isPosition && random.chance(0.3)) phone.faults.banner({ ms: 900 });
    else if (!isPosition && (await this.disturb()) && !choice.target.ref) choice = this.chooseTarget([]) ?? choice;

    const { tool, ...args } = this.chooseTool(choice.item, trap);
    if (tool === 'type_text' && random.chance(0.3)) phone.faults.dropKeys(0.08, random.pick([1, 2, 3, 4, 5]));
    const before = phone.truth();
    const since = phone.log.events.length;
    let result = await this.call(tool, { target: choice.target, ...args });
    // Android's tree holds only the rows on screen, so the others are reached as the error advises.
    if (this.followsAdvice && result.text.includes('scroll with to: "target"')) {
      await this.call('scroll', { to: 'target', target: choice.target });
      result = await this.call(tool, { target: choice.target, ...args });
    }
    const happened = phone.log.events.slice(since);
    phone.faults.dropKeys(0);
    const action = { trap, tool, args, ...choice };
    return { ...action, answer: result.text, ...judge(action, result, { before, happened, after: phone.truth() }) };
  }
}

/** `call(tool, args)` answers a ToolResult. Gives a judged record for each action. */
export async function playTraps({ phone, call, seed, actions, traps = TRAPS, followsAdvice = false }) {
  const random = seeded(seed);
  const records = [];
  for (let visits = seed * 7; records.length < actions; visits++) {
    const trap = traps[visits % traps.length];
    while (phone.truth().frozen) await sleep(50);
    phone.log.clear();
    await call('open_url', { url: `lab://${trap}`, look: false });
    if (random.chance(0.15) || phone.truth().orientation !== 'portrait') {
      await call('rotate', { to: phone.truth().orientation === 'portrait' ? 'landscape_left' : 'portrait' });
    }
    const visit = new Visit({ phone, call, random, followsAdvice });
    for (let count = 0; count < ACTIONS_PER_VISIT && records.length < actions; count++) {
      const record = await visit.act(trap);
      if (record) records.push(record);
      else await sleep(300);
    }
  }
  return records;
}
