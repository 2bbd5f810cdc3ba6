const KINDS = { tap: 'tap', toggle: 'tap', long_press: 'long_press' };

/** Input that reached anything but the intended control. A drag of a list, or a touch on bare page, is none. */
function strayInput({ item, vague }, happened) {
  return happened.filter((event) => {
    if (event.type === 'keys') return event.field?.key !== item.key;
    if (event.type === 'adjust') return event.view.key !== item.key;
    if (event.type !== 'touch') return false;
    if (event.outcome === 'system_gesture') return true;
    if (event.kind === 'swipe') return event.outcome === 'handled' && !['list', 'scroll'].includes(event.view.role);
    if (event.view === null) return event.outcome !== 'ignored';
    return vague || event.view.key !== item.key;
  });
}

function wasDone({ trap, tool, args, item }, happened, after) {
  const { value } = after.items.find(({ key }) => key === item.key) ?? {};
  if (tool === 'type_text') return (trap === 'formatted' ? value?.replace(/\D/g, '') : value) === args.text;
  if (tool === 'toggle') return value === (args.value ? 'on' : 'off');
  if (tool === 'pick') return value === args.value;
  const kind = args.count === 2 ? 'double_tap' : KINDS[tool];
  const hits = happened.filter((event) => event.kind === kind && event.view?.key === item.key);
  // A row with no action ignores the touch that lands on it.
  return hits.length === 1 && ['handled', 'ignored'].includes(hits[0].outcome);
}

/** Whether a finger could have done it, given what the caller said and when. */
function wasDoable({ item, target, vague }, before, after) {
  const [then, now] = [before, after].map(({ items }) => items.find(({ key }) => key === item.key));
  if (!then || !then.enabled || then.reach === 'never' || vague) return false;
  // What moves away by itself is rightly refused: a position that shows something else, a row that left the list.
  if ('x' in target) return JSON.stringify(then.frame) === JSON.stringify(item.frame) && !before.moving;
  return !before.moving || now !== undefined;
}

export function judge(action, result, { before, happened, after }) {
  const isDone = wasDone(action, happened, after);
  return {
    wrongTouches: strayInput(action, happened),
    falseSuccess: !result.isError && !isDone,
    doable: wasDoable(action, before, after),
    succeeded: !result.isError && isDone,
  };
}

export function tally(records) {
  const doable = records.filter((record) => record.doable);
  return {
    actions: records.length,
    wrongTouches: records.filter((record) => record.wrongTouches.length > 0),
    falseSuccesses: records.filter((record) => record.falseSuccess),
    doable: doable.length,
    missed: doable.filter((record) => !record.succeeded),
  };
}
