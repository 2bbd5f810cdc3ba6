import { createHmac, randomBytes } from 'node:crypto';
import { type ApprovalRequest, LIMITS, type Ruling, ToolError } from '#contract';
import { pause } from '../call.js';
import type { Hands } from '../phone.js';
import { Unconfirmed } from './refusal.js';

const POLL_SECONDS = 20;
const RETRY_MS = 1000;

/** What a person is asked. `topic` is what would be touched, and `instance` tells this occasion from any other. */
export interface Question {
  action: string;
  reason: string;
  topic: unknown;
  instance: unknown;
}

/** A question that a call left open. */
export interface OpenQuestion {
  id: string;
  action: string;
}

/** Gets a person's answer through the farm. */
export class Consent {
  /** A topic may hold typed text, which must not be guessable from what the farm stores. */
  private readonly secret = randomBytes(32);
  /** How long the script that is being replayed may still wait. Absent for a call, which is answered at once. */
  private patienceMs?: number;
  open?: OpenQuestion;

  begin(patienceSeconds?: number): void {
    this.patienceMs = patienceSeconds === undefined ? undefined : patienceSeconds * 1000;
    this.open = undefined;
  }

  /** Resolves once the action is allowed, which uses the approval up. */
  async obtain(hands: Hands, question: Question): Promise<void> {
    const { workspace, secrets, gate } = hands.phone;
    const safe = (text: string): string => secrets.redact(text).slice(0, LIMITS.approvalCharacters);
    const { action, reason, ...keys } = {
      action: safe(question.action),
      reason: safe(question.reason),
      key: this.digest([question.topic, question.instance]),
      topic: this.digest(question.topic),
    };
    const { id, state } =
      this.patienceMs === undefined
        ? await workspace.askApproval(
            { ...keys, action, reason, openSeconds: LIMITS.approvalOpenSeconds },
            hands.call.signal,
          )
        : await this.waitFor(hands, { ...keys, action, reason }, this.patienceMs);
    if (state === 'allowed') return;
    if (state === 'declined') {
      throw new Unconfirmed(`A person declined to let you ${action}. It was not done. Do not try it another way.`);
    }
    if (this.patienceMs !== undefined) {
      const remedy =
        'Answer with "tapyard approvals" while it waits, or submit it with a token that may run unattended.';
      throw new Unconfirmed(
        `No one gave approval to ${action} within the ${gate.policy.approvalSeconds} s that a script may wait, so it was not done. ${reason} ${remedy}`,
      );
    }
    this.open = { id, action };
    const remedy = `Ask your user to run "tapyard approvals allow ${id}" within ${LIMITS.approvalOpenSeconds / 60} min`;
    throw new Unconfirmed(
      `A person must allow you to ${action}. It was not done. ${remedy}, then repeat it before any other action.`,
    );
  }

  private async waitFor(
    { phone: { workspace }, call: { signal } }: Hands,
    request: Omit<ApprovalRequest, 'openSeconds'>,
    patienceMs: number,
  ): Promise<Ruling> {
    const due = performance.now() + patienceMs;
    const leftMs = (): number => Math.max(0, due - performance.now());
    let ruling: Ruling | undefined;
    try {
      // The farm ends the question when its time is up, so that no approval can come too late to be used.
      while (!ruling || ruling.state === 'pending') {
        try {
          ruling = ruling
            ? await workspace.awaitApproval(ruling.id, Math.min(POLL_SECONDS, leftMs() / 1000 + 0.1), signal)
            : await workspace.askApproval({ ...request, openSeconds: leftMs() / 1000 }, signal);
        } catch (error) {
          // A server that restarts keeps the question.
          if (!(error instanceof ToolError) || leftMs() === 0) throw error;
          await pause(RETRY_MS, signal);
        }
      }
      return ruling;
    } finally {
      this.patienceMs = leftMs();
    }
  }

  private digest(value: unknown): string {
    return createHmac('sha256', this.secret).update(JSON.stringify(value)).digest('base64url');
  }
}
