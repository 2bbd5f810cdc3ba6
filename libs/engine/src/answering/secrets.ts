import { quote, type Screen } from '#screen';

/** The texts of secure steps. They are taken out of everything that leaves the engine. */
export class Secrets {
  private readonly texts = new Set<string>();

  add(text: string): void {
    if (text !== '') this.texts.add(text);
  }

  has(text: string): boolean {
    return this.texts.has(text);
  }

  redact(text: string): string {
    let redacted = text;
    for (const secret of this.texts) {
      const asQuoted = quote(secret).slice(1, -1);
      redacted = redacted.replaceAll(asQuoted, '[secret]').replaceAll(secret, '[secret]');
    }
    return redacted;
  }

  redactData(data: Record<string, unknown>): Record<string, unknown> {
    if (this.texts.size === 0) return data;
    const revive = (_key: string, value: unknown): unknown => (typeof value === 'string' ? this.redact(value) : value);
    return JSON.parse(JSON.stringify(data), revive) as Record<string, unknown>;
  }

  areShownOn(screen: Screen): boolean {
    if (this.texts.size === 0) return false;
    const shown = screen.elements.flatMap((element) => [...element.texts, element.value ?? '']);
    return [screen.title ?? '', ...shown].some((text) => this.redact(text) !== text);
  }
}
