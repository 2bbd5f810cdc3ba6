import {
  appOn,
  type ErrorCode,
  type PlayOptions,
  type Script,
  type Step,
  type StepResult,
  type Verdict,
} from '#contract';
import { interpret } from '#script';
import { illustrate } from '../answering/pictures.js';
import type { Call } from '../call.js';
import { DeviceFault, hasRestarted } from '../driver.js';
import { Hands, type Phone } from '../phone.js';
import { playerFor } from './player.js';

export interface ScriptOutcome {
  verdict: Exclude<Verdict, 'cancelled'>;
  reason?: string;
}

/** Failures that say nothing about the app. */
const FARM_CODES: ErrorCode[] = ['locked', 'not_connected', 'reconnecting', 'session_ended', 'unsupported', 'internal'];

const RESTARTED = 'The phone restarted or was plugged in again during the script, so its steps prove nothing.';

/** The verdict matters more than its picture, so a picture that cannot be had is left out. */
async function pictureOfScreen(hands: Hands): Promise<string | undefined> {
  try {
    const screen = await hands.screen();
    return (await illustrate(hands, screen, { show: true, peek: true })).picture;
  } catch {
    return undefined;
  }
}

/** Opens the script's app as step 0, and plays its steps. The last step, passed or failed, gets a picture. */
export async function replay(
  phone: Phone,
  script: Script,
  call: Call,
  onStep: (result: StepResult) => void,
  options: PlayOptions = {},
): Promise<ScriptOutcome> {
  const app = appOn(script, phone.driver.platform);
  const args = { app, fresh: script.fresh, language: options.language, text_size: options.textSize };
  const opening: Step[] = app ? [{ tool: 'open_app', args }] : [];
  const { bootId } = phone.driver;
  const { results, error } = await interpret([...opening, ...script.steps], playerFor(phone, call), {
    firstNumber: 1 - opening.length,
    async onStep(result, isLast) {
      const picture =
        isLast && !call.signal.aborted ? await pictureOfScreen(new Hands(phone, call, 'script')) : undefined;
      const { secrets } = phone;
      onStep({ ...result, title: secrets.redact(result.title), message: secrets.redact(result.message), picture });
    },
  });
  // Not even a pass: whatever a step waits to see gone is gone from the Home screen.
  if (hasRestarted(phone.driver, bootId)) return { verdict: 'infra', reason: RESTARTED };
  const last = results.at(-1);
  if (!error || !last) return { verdict: 'passed' };

  const isFarms = last.number === 0 || error instanceof DeviceFault || FARM_CODES.includes(error.code);
  const reason = phone.secrets.redact(`Step ${last.number} (${last.title}): ${last.message}`);
  return { verdict: isFarms ? 'infra' : 'failed', reason };
}
