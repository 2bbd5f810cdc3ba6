/** Unquoted variables and substitutions are split into words when they are expanded. */
export type Part =
  { text: string; quoted: boolean } | { variable: string; quoted: boolean } | { script: Script; quoted: boolean };
export type Word = Part[];

export interface Redirection {
  descriptor: number;
  operator: '>' | '>>' | '>&' | '<';
  target: Word;
}

export interface Stage {
  words: Word[];
  redirections: Redirection[];
  /** In place of words: a script in brackets. */
  group?: Script;
}

export interface Pipeline {
  stages: Stage[];
  /** What follows it. */
  joint: ';' | '&' | '&&' | '||';
}

export type Script = Pipeline[];

export class ShellSyntaxError extends Error {}

const MAX_NESTING = 50;

/** Reads the part of mksh's grammar that one-line commands use: no loops, conditionals, functions or globs. */
class Parser {
  private at = 0;

  constructor(
    private readonly line: string,
    private depth: number,
  ) {}

  script(bracketed: boolean): Script {
    if (++this.depth > MAX_NESTING) throw new ShellSyntaxError('too deeply nested');
    const script: Script = [];
    for (;;) {
      this.take(/(?:\s|#[^\n]*)*/y);
      const unfinished = ['&&', '||'].includes(script.at(-1)?.joint ?? '');
      if (!unfinished && (bracketed ? this.take(/\)/y) : this.at === this.line.length)) break;
      const stages = [this.stage()];
      while (this.take(/\|(?!\|)\s*/y)) stages.push(this.stage());
      const joint = this.take(/&&|\|\||[&;\n]/y)?.[0].replace('\n', ';') ?? ';';
      script.push({ stages, joint: joint as Pipeline['joint'] });
    }
    this.depth -= 1;
    return script;
  }

  private stage(): Stage {
    const stage: Stage = { words: [], redirections: [] };
    if (this.take(/\(/y)) stage.group = this.script(true);
    for (;;) {
      this.take(/(?:[ \t]|\\\n)*(?:#[^\n]*)?/y);
      const redirection = this.take(/(\d?)(>>|>&|>|<)[ \t]*/y);
      const word = this.word();
      if (redirection) {
        if (word.length === 0) throw this.unexpected();
        const operator = redirection[2] as Redirection['operator'];
        const descriptor = Number(redirection[1] || (operator === '<' ? 0 : 1));
        stage.redirections.push({ descriptor, operator, target: word });
      } else if (word.length > 0 && !stage.group) {
        stage.words.push(word);
      } else {
        const empty = !stage.group && stage.words.length + stage.redirections.length === 0;
        if (empty || word.length > 0 || this.line[this.at] === '(') throw this.unexpected();
        return stage;
      }
    }
  }

  private word(): Word {
    const parts: Word = [];
    for (;;) {
      const literal = this.take(/'([^']*)'|\\([^\n])/y);
      if (literal) parts.push({ text: literal[1] ?? literal[2] ?? '', quoted: true });
      else if (this.take(/"/y)) parts.push(...this.doubleQuoted());
      else if (this.line[this.at] === "'") throw new ShellSyntaxError('no closing quote');
      else {
        const part = this.expansion(false) ?? this.text(/[^ \t\n;&|()<>'"\\$`]+|\$|\\$/y, false);
        if (!part) return parts;
        parts.push(part);
      }
    }
  }

  private doubleQuoted(): Word {
    const parts: Word = [{ text: '', quoted: true }];
    while (!this.take(/"/y)) {
      const escaped = this.take(/\\([$`"\\])/y)?.[1];
      const part = escaped
        ? { text: escaped, quoted: true }
        : (this.expansion(true) ?? this.text(/[^"\\$`]+|[\\$]/y, true));
      if (!part) throw new ShellSyntaxError('no closing quote');
      parts.push(part);
    }
    return parts;
  }

  private expansion(quoted: boolean): Part | undefined {
    if (this.take(/\$\(/y)) return { script: this.script(true), quoted };
    const inner = this.take(/`([^`]*)`/y)?.[1];
    if (inner !== undefined) return { script: new Parser(inner, this.depth).script(false), quoted };
    if (this.line[this.at] === '`') throw new ShellSyntaxError('no closing quote');
    const found = this.take(/\$(?:\{(\w+)\}|([A-Za-z_]\w*|[\d?$!#@*]))/y);
    return found && { variable: found[1] ?? found[2] ?? '', quoted };
  }

  private text(pattern: RegExp, quoted: boolean): Part | undefined {
    const found = this.take(pattern);
    return found && { text: found[0], quoted };
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.line);
    if (found) this.at = pattern.lastIndex;
    return found ?? undefined;
  }

  private unexpected(): ShellSyntaxError {
    const next = this.line[this.at];
    return new ShellSyntaxError(`syntax error: unexpected ${next ? `'${next}'` : 'EOF'}`);
  }
}

export function parseScript(line: string): Script {
  return new Parser(line, 0).script(false);
}
