import { join } from 'node:path';
import { Ocr } from '#vision';
import { lockFolder, Teardown } from '#lifecycle';
import { Fleet } from './devices/fleet.js';
import { openSources, type SourceOptions } from './devices/sources.js';
import { Journal } from './journal/journal.js';
import { Credential } from './link/credential.js';
import { Link } from './link/link.js';
import { uploadPicture } from './link/pictures.js';
import { UploadCache } from './uploads/upload-cache.js';
import { Uploads } from './uploads/uploads.js';

export interface HostOptions extends SourceOptions {
  /** The farm's address. */
  url: string;
  /** Needed only until the host has a credential of its own. */
  joinToken?: string;
  name: string;
  /** A tapyard command for this farm, ready to paste. */
  commandLine(this: void, ...args: string[]): string;
}

export interface RunningHost {
  close(): Promise<void>;
  /** Rejects when the farm refuses this host for good. */
  stopped: Promise<void>;
}

/** Starts a host agent, and resolves once the farm knows its devices. */
export async function startHost(options: HostOptions): Promise<RunningHost> {
  const teardown = new Teardown();
  try {
    const { stopped } = await assemble(options, teardown);
    return { close: () => teardown.run(), stopped };
  } catch (error) {
    await teardown.run();
    throw error;
  }
}

function enrolmentAdvice(name: string, id: string, { commandLine }: HostOptions): string {
  return [
    `${name} is new, and is left alone until an admin enrols it. If it is kept for testing:`,
    `  ${commandLine('devices', 'enrol', id, '--dedicated')}`,
    "If it is someone's own phone, put --apps APP_ID in place of --dedicated.",
  ].join('\n');
}

async function assemble(options: HostOptions, teardown: Teardown): Promise<Link> {
  const { dataDir, say } = options;
  await lockFolder(dataDir, 'host', teardown);
  const credential = new Credential({ ...options, enrols: Boolean(options.enrolment ?? options.demo) });
  await credential.obtain();

  const journal = Journal.open(dataDir);
  teardown.add(() => journal.close());
  const ocr = new Ocr();
  teardown.add(() => ocr.close());
  const fleet = new Fleet({
    dataDir,
    journal,
    ocr,
    say,
    sayNew: (name, id) => say(enrolmentAdvice(name, id, options)),
    uploads: new Uploads(options.url, credential, new UploadCache(join(dataDir, 'uploads'))),
    savePicture: (leaseId, jpeg) => uploadPicture(options.url, credential.token, leaseId, jpeg),
  });
  const link = new Link(options.url, credential, fleet, journal, say);
  teardown.add(() => link.close());
  teardown.add(() => fleet.close());

  await openSources(options, fleet, teardown);
  await link.open();
  return link;
}
