/** As Apple spells it. usbmuxd on Linux may leave the hyphen out of the 24-digit form. */
export function appleUdid(udid: string): string {
  const digits = udid.replaceAll('-', '');
  return digits.length === 24 ? `${digits.slice(0, 8)}-${digits.slice(8)}`.toUpperCase() : digits.toLowerCase();
}

export function sameUdid(one: string, other: string): boolean {
  return appleUdid(one) === appleUdid(other);
}
