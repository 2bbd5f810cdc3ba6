import { ToolError } from '#contract';
import { hasPhrase, normalise, quote, type Screen } from '#screen';
import type { App } from './driver.js';

/** An iPhone's prompt quotes the name of the app that asks before any other, in the marks of the phone's language. */
const QUOTED_NAME = /[“„«「"]([^“”«»「」"]+)[”“»」"]/;
/** Android's only sets it in bold, which a tree does not show. */
const ENGLISH_REQUEST = /^Allow (.+?) to /;

/** The apps that a lease may see and touch. Every screen passes through `filter` before anything else reads it. */
export class Scope {
  constructor(readonly apps: readonly string[] | undefined) {}

  /** The names under which allowed apps have shown themselves, for recognising the prompts that they raise. */
  private readonly names = new Set<string>();

  /** The ids of apps that are allowed by name, since not every screen gives its app's name. */
  private readonly ids = new Set<string>();
  /** The names of the apps that are not allowed, which may hold an allowed app's name. */
  private readonly otherNames = new Set<string>();
  private readonly blanks = new WeakSet<Screen>();

  get isLimited(): boolean {
    return this.apps !== undefined;
  }

  allows(app: Partial<App>): boolean {
    if (app.id !== undefined && this.ids.has(app.id)) return true;
    return this.apps?.some((allowed) => allowed === app.id || allowed === app.name) ?? true;
  }

  /** Of the apps that a phone has, the ones that are allowed. */
  among(apps: App[]): App[] {
    const allowed = apps.filter((app) => this.allows(app));
    for (const { id, name } of allowed) {
      this.ids.add(id);
      if (name) this.names.add(name);
    }
    for (const app of apps) if (app.name && !this.allows(app)) this.otherNames.add(app.name);
    return allowed;
  }

  /** The screen as the lease may see it: whole, only the prompt that an allowed app raised, or blank. */
  filter(screen: Screen): Screen {
    if (!this.isLimited) return screen;
    const hasNoStranger = !screen.banner && (screen.otherApps ?? []).every((id) => this.allows({ id }));
    if (hasNoStranger && this.allows(screen.app)) {
      if (screen.app.name) this.names.add(screen.app.name);
      return screen;
    }
    const blank: Screen = {
      app: {},
      size: screen.size,
      banner: screen.banner,
      elements: [],
      regions: [],
      pages: [{ kind: 'base' }],
      scrollers: [],
      locked: false,
      loading: false,
      fingerprint: screen.banner ? 'banner' : 'outside',
    };
    const { alert } = screen;
    if (!alert?.bySystem || screen.banner || !this.isAboutAllowedApp(alert.title)) {
      this.blanks.add(blank);
      return blank;
    }
    const elements = screen.elements.filter(({ page }) => page === screen.pages.length - 1);
    const pages = screen.pages.map((page) => (page.kind === 'alert' ? page : { kind: page.kind }));
    return { ...blank, alert, elements, pages, fingerprint: screen.fingerprint };
  }

  isOutside(screen: Screen): boolean {
    return this.blanks.has(screen);
  }

  /** Whether a picture of this screen would show nothing but allowed apps. */
  allowsPicture(screen: Screen): boolean {
    return !this.isLimited || this.allows(screen.app);
  }

  refusal(what: string): ToolError {
    const apps = (this.apps ?? []).map(quote).join(', ');
    return new ToolError('not_allowed', `outside_apps: ${what} This session may use ${apps}; open one with open_app.`);
  }

  /** @throws ToolError `not_allowed` */
  check(screen: Screen): void {
    if (this.isOutside(screen)) throw this.refusal('Another app is on the screen.');
  }

  private isAboutAllowedApp(title: string): boolean {
    const asker = (QUOTED_NAME.exec(title) ?? ENGLISH_REQUEST.exec(title))?.[1];
    const names = [...this.names].map(normalise);
    if (asker !== undefined) return names.includes(normalise(asker));
    const isNamed = (name: string): boolean => hasPhrase(normalise(title), name);
    const others = [...this.otherNames].map(normalise).filter(isNamed);
    return names.some((name) => isNamed(name) && !others.some((other) => other.includes(name)));
  }
}
