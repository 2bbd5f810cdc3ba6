/** The page that sent the person here. It is always one of the farm's own. */
export function destination(): string {
  const next = URL.parse(new URLSearchParams(location.search).get('next') ?? '/', location.origin);
  const isOurs = next?.origin === location.origin && !/^\/(\/|sign-in)/.test(next.pathname);
  return isOurs ? next.pathname + next.search : '/';
}

/** Loads it anew, so that nothing of an earlier sign-in stays, and leaves the link out of the history. */
export function proceed(): void {
  location.replace(destination());
}
