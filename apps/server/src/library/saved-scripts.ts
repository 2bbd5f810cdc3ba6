import { Injectable } from '@nestjs/common';
import { appSchema, LIMITS, type SavedScript, type SavedScriptFile, type Script } from '#contract';
import { holdsSecureText, readScript } from '#script';
import type { Principal } from '../auth/principal.js';
import { Subjects } from '../auth/subjects.js';
import type { ScriptVersion } from '../generated/client.js';
import { ApiError, badRequest, notFound } from '../http/api-error.js';
import { Database } from '../infrastructure/database/database.js';

type Summary = Omit<ScriptVersion, 'source'>;

const PROBLEMS_SHOWN = 5;

/** @throws ApiError */
export function scriptIn(name: string, source: string): Script {
  // With an ending that the reader does not know, the content decides between JSON and YAML.
  const { script, problems } = readScript(`${name}.script`, Buffer.from(source));
  if (script) return { ...script, file: name };
  const lines = problems.slice(0, PROBLEMS_SHOWN).map(({ line, message }) => `${name}:${line}: ${message}`);
  throw badRequest(lines.join('\n'));
}

function tooMany(what: string): ApiError {
  return new ApiError(409, 'too_many', `${what} Remove what is no longer needed with: tapyard scripts remove NAME`);
}

/** A project's scripts, by name. A save adds a version, and only a removal takes any away. */
@Injectable()
export class SavedScripts {
  constructor(
    private readonly database: Database,
    private readonly subjects: Subjects,
  ) {}

  /** The newest version of each. */
  async list(projectId: string): Promise<SavedScript[]> {
    const rows = await this.database.$queryRaw<Summary[]>`
      SELECT "projectId", name, version, app, steps, "savedBy", "savedAt"
      FROM "SavedScript" JOIN "ScriptVersion" USING ("projectId", name, version)
      WHERE "projectId" = ${projectId} ORDER BY name`;
    return this.views(rows);
  }

  async versions(projectId: string, name: string): Promise<SavedScript[]> {
    const query = { where: { projectId, name }, orderBy: { version: 'desc' }, omit: { source: true } } as const;
    const rows = await this.database.scriptVersion.findMany(query);
    if (rows.length === 0) throw notFound('script', name);
    return this.views(rows);
  }

  async read(projectId: string, name: string, version?: number): Promise<SavedScriptFile> {
    const where = { projectId, name, version };
    const row = await this.database.scriptVersion.findFirst({ where, orderBy: { version: 'desc' } });
    if (!row) throw notFound(version === undefined ? 'script' : `version ${version} of a script`, name);
    return { ...(await this.view(row)), source: row.source };
  }

  /** Saving the newest version again adds none, so a save whose answer was lost can be repeated. */
  async save(projectId: string, savedBy: string, name: string, source: string): Promise<SavedScript> {
    if (source.includes('\0')) throw badRequest('A script is text, and holds no NUL.');
    const script = scriptIn(name, source);
    const { app, steps } = script;
    if (holdsSecureText(script)) {
      throw badRequest(
        'The whole project reads a saved script. Put a variable with no default in place of each secure text.',
      );
    }
    const key = { projectId, name };
    const newest = await this.database.scriptVersion.findFirst({ where: key, orderBy: { version: 'desc' } });
    if (newest?.source === source) return this.view(newest);
    if (newest && newest.version >= LIMITS.versionsPerScript) {
      throw tooMany(`A script has at most ${LIMITS.versionsPerScript} versions.`);
    }
    if (!newest && (await this.database.savedScript.count({ where: { projectId } })) >= LIMITS.scriptsPerProject) {
      throw tooMany(`A project keeps at most ${LIMITS.scriptsPerProject} scripts.`);
    }
    const row = await this.database.$transaction(async (tx) => {
      const update = { version: { increment: 1 } };
      const { version } = await tx.savedScript.upsert({ where: { projectId_name: key }, create: key, update });
      return tx.scriptVersion.create({ data: { ...key, version, source, app, steps: steps.length, savedBy } });
    });
    return this.view(row);
  }

  /** With all its versions, so a member may remove only what is all their own. */
  async remove({ projectId, subject, rights }: Principal, name: string): Promise<void> {
    const versions = rights.includes('admin') ? undefined : { every: { savedBy: subject } };
    const { count } = await this.database.savedScript.deleteMany({ where: { projectId, name, versions } });
    if (count > 0) return;
    if ((await this.database.savedScript.count({ where: { projectId, name } })) === 0) throw notFound('script', name);
    throw new ApiError(403, 'forbidden', 'Someone else saved a version of it, so only an admin may remove it.');
  }

  private async view(row: Summary): Promise<SavedScript> {
    return (await this.views([row]))[0] as SavedScript;
  }

  private async views(rows: Summary[]): Promise<SavedScript[]> {
    const names = await this.subjects.namesOf(rows.map(({ savedBy }) => savedBy));
    return rows.map(({ name, version, app, steps, savedBy, savedAt }) => ({
      name,
      version,
      app: appSchema.safeParse(app).data,
      steps,
      savedBy: names.get(savedBy) ?? savedBy,
      savedAt: savedAt.toISOString(),
    }));
  }
}
