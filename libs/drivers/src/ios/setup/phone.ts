import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { z } from 'zod';
import { GoIos, GoIosError } from '../go-ios.js';
import { Installation } from '../installation.js';
import { WDA_PORT } from '../iphone/iphone-launcher.js';
import { Usbmuxd } from '../iphone/usbmuxd.js';
import { STATUS } from '../wda-queries.js';
import type { SetupContext } from './setup-files.js';

const STATUS_MS = 5000;
const RUNNER_EXECUTABLE = 'WebDriverAgentRunner-Runner';
/** No pair record on this computer (ios/read_pair.go), or one that the phone has forgotten (ios/startsession.go). */
const NOT_TRUSTED = /ReadPair failed|InvalidHostID/;

const infoSchema = z.object({ DeviceName: z.string(), ProductVersion: z.string() });
const appSchema = z.object({ CFBundleIdentifier: z.string(), CFBundleExecutable: z.string().optional() });

export interface PhoneFacts {
  name: string;
  version: string;
}

/** The questions that setup and doctor both ask of an attached iPhone. None of them changes it. */
export class Phone {
  readonly goIos: GoIos;
  readonly installation: Installation;

  constructor(
    private readonly context: SetupContext,
    readonly udid: string,
  ) {
    this.goIos = new GoIos({ ...context, udid });
    this.installation = new Installation(context.dataDir, udid);
  }

  /** Undefined while it does not trust this computer. */
  async facts(): Promise<PhoneFacts | undefined> {
    try {
      const { DeviceName, ProductVersion } = await this.ask('info', infoSchema);
      return { name: DeviceName, version: ProductVersion };
    } catch (error) {
      if (error instanceof GoIosError && NOT_TRUSTED.test(error.message)) return undefined;
      throw error;
    }
  }

  /** What is installed under this bundle id. */
  async holderOf(bundleId: string): Promise<'runner' | 'another app' | undefined> {
    const apps = await this.ask('apps', z.array(appSchema).nullable());
    const app = apps?.find(({ CFBundleIdentifier }) => CFBundleIdentifier === bundleId);
    return app && (app.CFBundleExecutable === RUNNER_EXECUTABLE ? 'runner' : 'another app');
  }

  /** Whether any runner answers, whoever started it. */
  async hasRunningRunner(): Promise<boolean> {
    const socket = await new Usbmuxd(this.context.env).connect(this.udid, WDA_PORT).catch(() => undefined);
    if (!socket) return false;
    try {
      const request = get({ path: STATUS.path, createConnection: () => socket.resume() }).on('error', () => undefined);
      const signal = AbortSignal.timeout(STATUS.timeoutMs ?? STATUS_MS);
      const [response] = (await once(request, 'response', { signal })) as [IncomingMessage];
      return response.statusCode === 200;
    } catch {
      return false;
    } finally {
      socket.destroy();
    }
  }

  private async ask<T>(command: string, schema: z.ZodType<T>): Promise<T> {
    const answer = schema.safeParse(await this.goIos.run([command]));
    if (!answer.success) throw new GoIosError(`the answer of ios ${command} cannot be read`);
    return answer.data;
  }
}

export const DEVELOPER_MODE_STEPS =
  'On the phone, switch on Settings > Privacy & Security > Developer Mode. After the restart, unlock it and tap Turn On.';
