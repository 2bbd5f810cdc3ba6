import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { codeOf, replaceFileSync, StartupError } from '#lifecycle';
import type { Right } from '../generated/enums.js';
import { Cluster } from '../infrastructure/cluster.js';
import { Database } from '../infrastructure/database/database.js';
import type { Port } from '../infrastructure/port.js';
import { Settings } from '../infrastructure/settings.js';
import { DEFAULT_PROJECT } from './roles.js';
import { LOCAL_ADMIN } from './subjects.js';
import { hashOf, newToken, rowOf, TOKEN_PATTERN, Tokens } from './tokens.js';

/** Agents on the farm's computer use this token too, so it does not approve. */
const LOCAL_RIGHTS: Right[] = ['view', 'use', 'admin', 'operate', 'elicit', 'account'];

const tokenSchema = z.string().regex(TOKEN_PATTERN);
const keptSchema = z.object({ token: tokenSchema, hostToken: tokenSchema });

/** `credentials.json`. The file decides: its tokens are honoured, and those that it no longer holds are revoked. */
@Injectable()
export class LocalCredentials {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly tokens: Tokens,
  ) {}

  async write({ url, localUrl }: Port): Promise<void> {
    const file = join(this.settings.dataDir, 'credentials.json');
    const { token, hostToken } = readKept(file) ?? { token: newToken(), hostToken: newToken() };
    const { copyId } = this.cluster;

    const user = { id: LOCAL_ADMIN, username: LOCAL_ADMIN, name: 'Local admin', isAdmin: true };
    const shared = { subject: LOCAL_ADMIN, name: 'credentials.json', copyId };
    await this.database.project.createMany({ data: { id: DEFAULT_PROJECT }, skipDuplicates: true });
    await this.database.user.createMany({ data: user, skipDuplicates: true });
    await this.database.token.createMany({
      data: [
        rowOf(token, { ...shared, kind: 'personal', userId: LOCAL_ADMIN, projectId: null, rights: LOCAL_RIGHTS }),
        rowOf(hostToken, { ...shared, projectId: DEFAULT_PROJECT, rights: ['join', 'enrol'] }),
      ],
      skipDuplicates: true,
    });
    await this.tokens.revoke({ copyId, hash: { notIn: [hashOf(token), hashOf(hostToken)] } });
    try {
      // For `tapyard admin recover`: the public URL may not lead here from this computer.
      replaceFileSync(join(this.settings.dataDir, 'local-url'), localUrl);
      replaceFileSync(file, `${JSON.stringify({ url, token, hostToken }, null, 2)}\n`);
    } catch (error) {
      throw new StartupError(`${file} cannot be written (${codeOf(error)}): fix that, or choose another --data.`);
    }
  }
}

function readKept(file: string): z.infer<typeof keptSchema> | undefined {
  try {
    return keptSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}
