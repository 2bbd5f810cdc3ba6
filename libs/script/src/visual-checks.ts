// What can be known of a script's visual checks before it takes a phone.
import { type Ignored, RELATIONS, type Step } from '#contract';
import { quoted } from './readers/document.js';

/** The reference that a step compares the screen with. */
export function referenceNameOf({ tool, args, expect }: Step): string | undefined {
  return tool === 'compare_screen' ? String(args.name) : expect?.matches;
}

function usesRef(ignored: Ignored): boolean {
  if (typeof ignored !== 'object' || 'width' in ignored) return false;
  return [ignored, ...RELATIONS.map((relation) => ignored[relation])].some((target) => target?.ref);
}

/** `spellings` gathers the names of the script's earlier checks, by their lower case. */
export function whyUncomparable(step: Step, spellings: Map<string, string>): string | undefined {
  const { tool, args, expect } = step;
  const name = referenceNameOf(step);
  if (name === undefined) return undefined;
  if (name.includes('$')) return "A reference's name cannot hold a variable.";
  const own = tool === 'compare_screen' ? args : undefined;
  if (own && expect?.matches) return 'A step makes one comparison. Give expect.matches a step of its own.';
  if (own?.update) return 'With update, this step could never fail. Remove it, and replay with --update-references.';
  const ignore = own ? own.ignore : expect?.ignore;
  if (Array.isArray(ignore) && (ignore as Ignored[]).some(usesRef)) {
    return 'A ref lasts only for one session. Name what to ignore by id, label or text.';
  }
  const earlier = spellings.get(name.toLowerCase()) ?? name;
  spellings.set(name.toLowerCase(), earlier);
  if (earlier === name) return undefined;
  return `The references ${quoted(earlier)} and ${quoted(name)} differ only in case, and would be one file on macOS and Windows.`;
}
