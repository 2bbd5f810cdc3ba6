export function runPage(runId: string, attemptId?: string): string {
  return `/runs/${encodeURIComponent(runId)}${attemptId ? `?${new URLSearchParams({ attempt: attemptId })}` : ''}`;
}

/** For a picture or a link, which the browser fetches itself, with its cookie. */
export function runFile(project: string | undefined, runId: string, ...path: (string | number)[]): string {
  return `/api/v1/runs/${[runId, ...path].map(encodeURIComponent).join('/')}?${new URLSearchParams({ project: project ?? '' })}`;
}
