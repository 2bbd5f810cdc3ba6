import { RefBook } from '../identity/ref-book.js';
import { readScreen } from '../read-screen.js';
import type { ListingOptions } from './element.js';
import { renderScreen } from './listing.js';

/** What `look` would answer for a saved page source. */
export function inspectSource(source: string, options: ListingOptions = {}): string {
  const screen = readScreen(source);
  const refs = new RefBook();
  refs.observe(screen);
  return renderScreen(screen, refs, options);
}
