function isAtLeast(version: string, wanted: string): boolean {
  return version.localeCompare(wanted, 'en', { numeric: true }) >= 0;
}

export function needsDeveloperMode(version: string): boolean {
  return isAtLeast(version, '16');
}

export function needsTunnel(version: string): boolean {
  return isAtLeast(version, '17');
}

/** go-ios's tunnel needs root from iOS 17.0 to 17.4.0 (ios/tunnel/tunnel_api.go). */
export function versionProblem(version: string): string | undefined {
  if (!needsTunnel(version) || isAtLeast(version, '17.4.1')) return undefined;
  return `iOS ${version} cannot be reached without root. Update the phone to 17.4.1 or later.`;
}
