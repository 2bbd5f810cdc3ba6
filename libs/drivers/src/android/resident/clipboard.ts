import { z } from 'zod';
import { ToolError } from '#contract';
import type { ResidentServer } from './server.js';

/** In base64 this fits the 64 KiB that the server takes in one request (ServerInitializer.java). */
export const MOST_TEXT_BYTES = 48_000;

export class Clipboard {
  constructor(private readonly server: ResidentServer) {}

  async read(): Promise<string> {
    const request = { method: 'POST', path: '/appium/device/get_clipboard', body: {} } as const;
    return Buffer.from(await this.server.request(request, z.string()), 'base64').toString();
  }

  async write(text: string): Promise<void> {
    const bytes = Buffer.from(text);
    if (bytes.length > MOST_TEXT_BYTES) {
      throw new ToolError('bad_params', `Android's clipboard takes ${MOST_TEXT_BYTES} bytes from the farm at most.`);
    }
    await this.server.act('/appium/device/set_clipboard', { content: bytes.toString('base64') });
  }
}
