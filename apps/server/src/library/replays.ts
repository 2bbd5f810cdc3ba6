import { Injectable } from '@nestjs/common';
import { didYouMean, type Oversight, type Script, type ToolArgs, ToolError, type ToolResult } from '#contract';
import { checkScript, scriptDeadlineMs } from '#script';
import { ApiError } from '../http/api-error.js';
import { SavedScripts, scriptIn } from './saved-scripts.js';

const MOST_LISTED = 100;

/** The server's part of the `replay` tool. The host is sent the whole script, and never asks for one. */
@Injectable()
export class Replays {
  constructor(private readonly scripts: SavedScripts) {}

  async listing(projectId: string): Promise<ToolResult> {
    const items = await this.scripts.list(projectId);
    const lines = items.slice(0, MOST_LISTED).map(({ name, steps }) => `${JSON.stringify(name)} ${steps} steps`);
    if (items.length > MOST_LISTED) lines.push(`And ${items.length - MOST_LISTED} more.`);
    return { text: lines.join('\n') || 'No script is saved. record makes one.', isError: false, data: { items } };
  }

  /** @throws ToolError */
  async orderFor(
    projectId: string,
    { name = '', version, ...args }: ToolArgs<'replay'>,
    { policy }: Oversight,
  ): Promise<{ args: ToolArgs<'replay'>; deadlineMs: number }> {
    const script = args.script ?? (await this.saved(projectId, name, version));
    const flaw = checkScript(script, args)?.replace(/-e NAME=VALUE\.$/, 'variables or secrets.');
    if (flaw) throw new ToolError('bad_params', `${flaw} No step was run.`);
    return { args: { ...args, script }, deadlineMs: scriptDeadlineMs(script) + policy.approvalSeconds * 1000 };
  }

  private async saved(projectId: string, name: string, version?: number): Promise<Script> {
    try {
      return { ...scriptIn(name, (await this.scripts.read(projectId, name, version)).source), name };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const others = (await this.scripts.list(projectId)).map((script) => script.name);
      throw new ToolError('bad_params', error.message + (others.includes(name) ? '' : didYouMean(name, others)));
    }
  }
}
