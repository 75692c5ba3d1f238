// The steps of a routine that send no input.
import { setTimeout as delay } from 'node:timers/promises';
import { originOf } from '../../common/addresses.ts';
import { maskUrl } from '../../common/mask.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { StepOf } from '../../protocol/routine.ts';
import type { Target } from '../../protocol/target.ts';
import { handOver } from '../handoff.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import { DEFAULT_WAIT_MS } from '../wait.ts';
import { aimAt, type StepContext, type Taken } from './input-step.ts';
import { type Shown, valuesIn } from './reading.ts';

const POLL_MS = 100;
const PASSWORD_FIELD: Target = { by: 'css', value: 'input[type=password]' };

export async function shownIn(tab: LeasedTab): Promise<Shown> {
  const text = await tab.send('page.text', {});
  return { text, url: maskUrl(tab.url) };
}

export async function takeWait({ text, gone, url, timeoutMs }: StepOf<'wait'>, { tab }: StepContext): Promise<Taken> {
  const { unmet } = await tab.send('wait', { condition: { text, gone, url }, timeoutMs: timeoutMs ?? DEFAULT_WAIT_MS });
  return unmet ? { outcome: 'failed', detail: tab.say(unmet) } : { outcome: 'verified', detail: 'seen' };
}

export async function takeRead(step: StepOf<'read'>, { tab, sites, timeoutMs }: StepContext): Promise<Taken> {
  for (const deadline = performance.now() + timeoutMs; ; await delay(POLL_MS)) {
    const values = valuesIn(step, await shownIn(tab));
    if (!sites.includes(originOf(tab.url))) throw new Refusal('ORIGIN_DENIED', "The tab has left the routine's sites.");
    const [value] = values;
    if (values.length > 1) return { outcome: 'failed', detail: `${values.length} different values stand there` };
    if (value !== undefined) return { outcome: 'verified', detail: quote(value, 300), value };
    if (performance.now() > deadline) return { outcome: 'failed', detail: 'nothing stands there' };
  }
}

/** The next step's target shows that the person is signed in, and a password field that they are not. */
async function isSignedIn({ tab, next, sites, timeoutMs }: StepContext): Promise<boolean> {
  const shows = async (target: Target): Promise<boolean> =>
    !(await tab.send('wait', { condition: { target }, timeoutMs: 0 })).unmet;
  const wanted = next && 'site' in next ? next.target : undefined;
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await delay(POLL_MS)) {
    if (!sites.includes(originOf(tab.url)) || (await shows(PASSWORD_FIELD))) return false;
    if (!wanted || (await shows(aimAt(wanted)))) return true;
  }
  return false;
}

export async function takeHandoff({ reason, signIn }: StepOf<'handoff'>, context: StepContext): Promise<Taken> {
  if (signIn && (await isSignedIn(context)))
    return { outcome: 'verified', detail: 'not needed: no sign-in is asked for' };
  const { call, lease } = context.tab;
  await context.beforeInput();
  const where = lease.connection.browser.isInSight(lease.tab)
    ? ''
    : ' `reins browser open` prints the live view’s address.';
  call.progress(`Waiting for the person to press Continue: ${quote(reason, 200)}.${where}`);
  if (!(await handOver(call, lease, reason, true))) throw lease.refusal;
  return { outcome: 'verified', detail: 'the person pressed Continue' };
}
