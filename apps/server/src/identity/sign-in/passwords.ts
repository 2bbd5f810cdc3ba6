/** Keyboards differ in how they compose one letter. */
function normal(password: string): string {
  return password.normalize('NFKC');
}

/** Argon2id with the library's defaults, which are OWASP's: 19 MiB and two passes. */
export async function hashPassword(password: string): Promise<string> {
  const { hash } = await import('@node-rs/argon2');
  return hash(normal(password));
}

/** Takes as long without a hash, so that the time does not tell who has an account. */
export async function isPassword(passwordHash: string | null | undefined, password: string): Promise<boolean> {
  const { verify } = await import('@node-rs/argon2');
  if (passwordHash) return verify(passwordHash, normal(password));
  await hashPassword(password);
  return false;
}
