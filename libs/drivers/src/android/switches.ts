/** Whether an environment variable that turns something on is set. */
export function isOn(value: string | undefined): boolean {
  return !['', '0', 'false'].includes(value ?? '');
}
