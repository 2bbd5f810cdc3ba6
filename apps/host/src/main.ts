import { mkdir } from 'node:fs/promises';
import type { Enrolment } from '#contract';
import { attachBareWda } from '#drivers';
import { Ocr } from '#vision';
import { Fleet } from './devices/fleet.js';
import { Journal } from './journal/journal.js';
import { Credential } from './link/credential.js';
import { Link } from './link/link.js';
import { uploadPicture } from './link/uploads.js';
import { StartupError } from './startup-error.js';

export interface HostOptions {
  /** The farm's address. */
  url: string;
  /** Needed only until the host has a credential of its own. */
  joinToken?: string;
  name: string;
  dataDir: string;
  /** WebDriverAgents that are already running. */
  wda: { name: string; url: string; mjpegUrl?: string }[];
  /** How to enrol the devices. Without it they wait for an admin. */
  enrolment?: Enrolment;
  discover: boolean;
  say(this: void, line: string): void;
}

export interface RunningHost {
  close(): Promise<void>;
  /** Rejects when the farm refuses this host for good. */
  stopped: Promise<void>;
}

/** Starts a host agent, and resolves once the farm knows its devices. */
export async function startHost(options: HostOptions): Promise<RunningHost> {
  const { dataDir, enrolment, say } = options;
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch((error: Error) => {
    throw new StartupError(`The host's data folder cannot be made (${error.message}). Choose another with --data.`);
  });
  const credential = new Credential(options);
  const journal = Journal.open(dataDir);
  const ocr = new Ocr();
  const fleet = new Fleet(enrolment, {
    dataDir,
    journal,
    ocr,
    say,
    savePicture: (leaseId, jpeg) => uploadPicture(options.url, credential.token, leaseId, jpeg),
  });
  const link = new Link(options.url, credential, fleet, journal, say);

  async function close(): Promise<void> {
    await fleet.close();
    await link.close();
    ocr.close();
    journal.close();
  }

  try {
    await Promise.all([credential.obtain(), ...options.wda.map((address) => fleet.add(attachBareWda(address)))]);
    await link.open();
  } catch (error) {
    await close();
    throw error;
  }
  return { close, stopped: link.stopped };
}
