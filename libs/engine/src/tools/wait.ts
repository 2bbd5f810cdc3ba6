import { pause } from '../call.js';
import { waitUntil } from '../scripts/expectations.js';
import type { Handler } from './handler.js';

export const wait: Handler<'wait'> = async (hands, { seconds }) => {
  await pause(seconds * 1000, hands.call.signal);
  return { waited: `Waited ${seconds} s.` };
};

export const waitFor: Handler<'wait_for'> = async (hands, args) => {
  const startedAt = performance.now();
  await waitUntil(hands, args, 'timeout');
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  return { waited: `${args.gone ? 'Gone' : 'Found'} after ${seconds} s.` };
};
