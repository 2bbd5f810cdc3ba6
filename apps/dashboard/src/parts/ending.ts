import type { Session } from '#contract';
import type { Question } from './confirm.js';

export function endingQuestion({ state, owner }: Session, onConfirm: () => void): Question {
  if (state === 'queued') {
    const consequence = `${owner.name} loses this place in the queue.`;
    return { title: 'Cancel this request?', consequence, action: 'Cancel the request', onConfirm };
  }
  const consequence = `${owner.name} loses its phones, which are then cleaned. An agent that is using them is stopped.`;
  return { title: 'End this session?', consequence, action: 'End the session', onConfirm };
}
