import { type Hold, ToolError } from '#contract';

/** The project's policy or a person stopped the action. Neither the phone nor the app is at fault, and no retry helps. */
export class PolicyRefusal extends ToolError {}

/** The same call goes through once a person has allowed it. */
export class Unconfirmed extends PolicyRefusal {
  constructor(message: string) {
    super('not_allowed', `needs_confirmation: ${message}`);
  }
}

export function blocked(action: string, reason: string): PolicyRefusal {
  return new PolicyRefusal('not_allowed', `blocked: You may not ${action}. ${reason} No approval changes that.`);
}

export function held({ kind, reason }: Hold): PolicyRefusal {
  if (kind === 'paused') {
    return new PolicyRefusal('paused', `${reason} You can still look and wait. Once resumed, look before going on.`);
  }
  const remedy = 'Tell your user, who can resume the session. A new session also starts afresh.';
  return new PolicyRefusal('not_allowed', `halted: ${reason} ${remedy}`);
}
