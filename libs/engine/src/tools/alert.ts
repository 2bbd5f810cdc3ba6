import { type ToolArgs, ToolError } from '#contract';
import { type Alert, type Element, normalise, quote, type Screen } from '#screen';
import { pause } from '../call.js';
import type { Hands } from '../phone.js';
import { wouldTouch } from '../policy/dry-run.js';
import { QUIET_MS } from '../seeing/stillness.js';
import { withoutBanner, witnessesOf } from '../touching/finding.js';
import { tapAt } from '../touching/gestures.js';
import { reachElement } from '../touching/reaching.js';
import { listElements } from '../touching/refusals.js';
import type { Handler } from './handler.js';

function oneOf(...patterns: string[]): RegExp {
  return new RegExp(`^(${patterns.join('|')})$`);
}

// The order of an alert's buttons differs between platforms, versions and languages, so it is never relied on.
const DECLINING = oneOf(
  "cancel|close|dismiss|deny|no|no,? thanks|not now|later|(don't|do not) .+|ask app not to track",
  'abbrechen|nein|nicht .+|annuler|non|ne pas .+|cancelar|no permitir|não|não permitir|annulla|отмена|нет',
  'キャンセル|いいえ|許可しない|取消|否|不允许|不允許|취소|아니요|허용 안 함',
);
const AGREEING = oneOf(
  'ok|yes|allow|allow while using app|while using the app|continue|accept',
  'ja|erlauben|zulassen|oui|autoriser|sí|sì|sim|aceptar|permitir|consenti|да|ок|разрешить',
  'はい|許可|是|好|确定|允许|允許|예|확인|허용',
);
/** Android's own ids for a dialog's negative and positive button. */
const DECLINING_ID = /(^|\/)(button2|permission_deny_button)$/;
const AGREEING_ID = /(^|\/)(button1|permission_allow_button|permission_allow_foreground_only_button)$/;

function says(button: Element, words: RegExp, id: RegExp): boolean {
  return words.test(normalise(button.texts[0] ?? '')) || id.test(button.id ?? '');
}

/** The buttons that could be what was asked for. Only one is an answer. */
export function buttonsFor({ buttons }: Alert, { action, name }: ToolArgs<'alert'>): Element[] {
  if (name !== undefined) return buttons.filter(({ texts }) => normalise(texts[0] ?? '') === normalise(name));
  const declining = buttons.filter((button) => says(button, DECLINING, DECLINING_ID));
  const agreeing = buttons.filter((button) => says(button, AGREEING, AGREEING_ID));
  if (action === 'dismiss') return declining.length > 0 ? declining : buttons.length === 1 ? agreeing : [];
  if (agreeing.length > 0) return agreeing;
  return buttons.length === 1 ? buttons : buttons.filter((button) => !declining.includes(button));
}

async function waitForAlert(hands: Hands): Promise<{ screen: Screen; shown: Alert }> {
  const { settling, scope } = hands.phone;
  const deadline = performance.now() + hands.patienceMs;
  for (;;) {
    let screen = await withoutBanner(hands, await hands.screen(), ({ alert }) => alert !== undefined);
    const isKnown = witnessesOf(hands.phone).some((seen) => seen?.fingerprint === screen.fingerprint);
    if (screen.alert && !isKnown) ({ screen } = await settling.untilStill(hands.call.signal, { ready: () => true }));
    if (screen.alert) return { screen, shown: screen.alert };
    scope.check(screen);
    if (performance.now() >= deadline) throw new ToolError('not_found', 'No alert is showing.');
    await pause(QUIET_MS, hands.call.signal);
  }
}

export const alert: Handler<'alert'> = async (hands, args) => {
  const { screen, shown } = await waitForAlert(hands);
  const words = [shown.title, shown.message ?? ''].filter(Boolean).map(quote).join(' ');
  const buttons = listElements(hands.phone, screen, shown.buttons);
  if (args.action === 'text') return { lines: [`Alert ${words}${buttons}`] };

  const [button, ...others] = buttonsFor(shown, args);
  if (!button && args.name !== undefined) {
    throw new ToolError('not_found', `The alert has no button ${quote(args.name)}. It has:${buttons}`);
  }
  if (!button || others.length > 0) {
    throw new ToolError(
      'ambiguous',
      `It is not plain which button would ${args.action} ${words}. Give name:${buttons}`,
    );
  }
  const reached = await reachElement(hands, { screen, element: button }, args);
  if (args.dry_run) return wouldTouch(hands, reached, `tap ${reached.name}`);
  await hands.actOn(reached.screen, (driver) => driver.touch(tapAt(reached.point)));
  return { acted: `Tapped ${reached.name} on the alert ${quote(shown.title)}.` };
};
