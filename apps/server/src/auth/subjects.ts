import { Injectable } from '@nestjs/common';
import { Database } from '../infrastructure/database/database.js';

/** The user who holds the server's data folder. */
export const LOCAL_ADMIN = 'local-admin';

/** A CI token acts under its name, so its runs keep their author after it is revoked or replaced. */
export function ciSubject(tokenName: string): string {
  return `ci:${tokenName}`;
}

@Injectable()
export class Subjects {
  constructor(private readonly database: Database) {}

  /** What to call each, in one query. One that is no user is called as it is written. */
  async namesOf(subjects: Iterable<string>): Promise<Map<string, string>> {
    const names = new Map([...subjects].map((subject) => [subject, subject]));
    if (names.size === 0) return names;
    const where = { id: { in: [...names.keys()] } };
    for (const { id, name } of await this.database.user.findMany({ where, select: { id: true, name: true } })) {
      names.set(id, name);
    }
    return names;
  }
}
