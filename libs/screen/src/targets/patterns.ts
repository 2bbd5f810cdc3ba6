// Maestro's texts and ids are Java regular expressions that must match whole, in any case, with `.` matching line
// breaks. One that does not compile is plain text (Orchestra.kt, StringUtils.kt).

const SYNTAX = /[\\^$.*+?()[\]{}|]/;
/** Quoted text, an escape, a character class, a group that sets flags or is atomic, or a possessive quantifier. */
const JAVA_TOKEN = /\\Q.*?(?:\\E|$)|\\p\{\w+\}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:[imsuU-]+[:)]|>)|[*+?}]\+/gsu;
const JAVA_ESCAPES: Partial<Record<string, string>> = {
  '\\A': '(?<![^])',
  '\\z': '(?![^])',
  '\\Z': '(?![^])',
  '\\h': '[\\t\\p{Zs}]',
  '\\R': '(?:\\r\\n|[\\r\\n])',
  '\\p{Digit}': '\\d',
  '\\p{Space}': '\\s',
  '\\p{Alnum}': '[a-z0-9]',
  '\\p{Punct}': '[!-/:-@[-`{-~]',
};

function escaped(text: string): string {
  return text.replace(/[^\w\u0080-\uffff]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function fromJava(token: string): string {
  if (token.startsWith('\\Q')) return escaped(token.slice(2).replace(/\\E$/, ''));
  if (token.startsWith('[')) return token.replace(/\\(\W)/gu, (_, sign: string) => escaped(sign));
  if (token.startsWith('(')) return token.endsWith(')') ? '' : '(?:';
  if (!token.startsWith('\\')) return token.charAt(0);
  return JAVA_ESCAPES[token] ?? (/^\\\W/u.test(token) ? escaped(token.slice(1)) : token);
}

function compile(pattern: string): RegExp | undefined {
  const source = pattern.replace(JAVA_TOKEN, fromJava);
  const flags = pattern.startsWith('(?-i)') ? 'msy' : 'imsy';
  // Only Unicode mode knows \p{L}, and only the other takes a stray bracket for text, as Java does.
  for (const mode of ['u', '']) {
    try {
      return new RegExp(`(?:${new RegExp(source, flags + mode).source})(?![^])`, flags + mode);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return undefined;
}

/** A test of whole texts. It can take very long, so the caller limits its time. */
export function patternOf(pattern: string): (text: string) => boolean {
  const expression = SYNTAX.test(pattern) ? compile(pattern) : undefined;
  const lowerCase = pattern.toLowerCase();
  if (!expression) return (text) => text.toLowerCase() === lowerCase;
  return (text) => {
    expression.lastIndex = 0;
    return text === pattern || expression.test(text);
  };
}
