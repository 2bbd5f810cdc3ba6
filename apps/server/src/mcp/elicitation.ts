// Puts an approval to the person at an MCP client, and goes on with the call once they have answered.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  inputRequired,
  type InputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { type AwaitedApproval, awaitedApprovalSchema, takesForms, ToolError, type ToolResult } from '#contract';

/** Sends a request to a client of 2025 while its call is open, and gives its answer. */
export type AskInBand = (form: ElicitRequestFormParams, signal: AbortSignal) => Promise<unknown>;

export interface Eliciting {
  call(): Promise<ToolResult>;
  /** Absent unless the caller's token has the right to elicit. */
  answer?(approvalId: string, allow: boolean): Promise<void>;
  askInBand?: AskInBand;
}

/** It comes back from the client, which gains nothing by changing it: `answer` checks whose question it is. */
const stateSchema = z.object({ approval: awaitedApprovalSchema, text: z.string() });
type State = z.infer<typeof stateSchema>;

const replySchema = z.object({
  action: z.enum(['accept', 'decline']),
  content: z.object({ allow: z.unknown().optional() }).optional(),
});

/** Some clients accept a form without fields unasked, so the yes is a field. */
function formFor({ action }: AwaitedApproval): ElicitRequestFormParams {
  return {
    mode: 'form',
    message: `The agent wants to ${action}.`,
    requestedSchema: {
      type: 'object',
      properties: { allow: { type: 'boolean', title: 'Allow it once', default: false } },
      required: ['allow'],
    },
  };
}

function readState(text: string): State {
  try {
    return stateSchema.parse(JSON.parse(text));
  } catch {
    throw new ToolError('bad_params', 'The requestState is not one that this farm gave out.');
  }
}

async function goOn(eliciting: Eliciting, { approval, text }: State, reply: unknown): Promise<ToolResult> {
  const { action, content } = replySchema.safeParse(reply).data ?? {};
  // The form was put away. The question stays open for anyone who may answer it.
  if (!action || !eliciting.answer) return { text, isError: true };
  const allow = action === 'accept' && content?.allow === true;
  await eliciting.answer(approval.id, allow);
  if (approval.isRepeatable) return eliciting.call();
  const news = allow ? 'Your user has now allowed it: go on from the step that was refused.' : 'Your user declined.';
  return { text: `${text}\n${news}`, isError: true };
}

export async function callEliciting(
  eliciting: Eliciting,
  { mcpReq }: ServerContext,
): Promise<ToolResult | InputRequiredResult> {
  const resumed = mcpReq.requestState<string>();
  let result = resumed
    ? await goOn(eliciting, readState(resumed), mcpReq.inputResponses?.approval)
    : await eliciting.call();
  const capabilities = (mcpReq.envelope as Record<string, ClientCapabilities> | undefined)?.[
    CLIENT_CAPABILITIES_META_KEY
  ];
  while (result.approval && eliciting.answer) {
    const state = { approval: result.approval, text: result.text };
    const form = formFor(state.approval);
    if (takesForms(capabilities)) {
      return inputRequired({
        inputRequests: { approval: inputRequired.elicit(form) },
        requestState: JSON.stringify(state),
      });
    }
    if (!eliciting.askInBand) break;
    result = await goOn(eliciting, state, await eliciting.askInBand(form, mcpReq.signal));
  }
  return result;
}
