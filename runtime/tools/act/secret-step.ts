// The broker's part of a fill by name: which secret fits the field, the person's yes, and only then its value.
import type { TabParams } from '../../browsers/shared/leases.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import { isNamed, type SecretLabel } from '../../policy/secrets/stored.ts';
import type { Step } from '../../protocol/acting-link.ts';
import type { Named, Target } from '../../protocol/target.ts';
import { denied } from '../shared/approval.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import { listSecrets, type SecretServices } from '../shared/secret-names.ts';
import { sayStep } from './for-person.ts';

/** What takes the place of the step's own target and value. */
export type SecretFill = Pick<Step, 'target' | 'values' | 'secret'>;

interface WantedSecret {
  name: string;
  target: Target;
  /** In a routine: the origin on which the person has approved this very step. */
  approvedOn?: string;
}

export async function secretFillFor(
  tab: LeasedTab,
  { name, target, approvedOn }: WantedSecret,
  { secrets, passphrase }: SecretServices,
  signal: AbortSignal,
): Promise<SecretFill> {
  const { field, origin } = await findField(tab, { target }, signal);
  if (approvedOn && origin !== approvedOn)
    throw new Refusal('ORIGIN_DENIED', `The field is on ${origin} now, and was approved on ${approvedOn}.`);
  const fitting = secrets.forOrigin(origin);
  const label = fitting.find((each) => isNamed(each, name));
  if (!label) throw notStored(name, origin, fitting);
  const pinned: Target = { by: 'ref', handle: field.handle };
  const terms = { kind: label.kind, origins: [origin] };
  await findField(tab, { target: pinned, terms }, signal);
  if (!approvedOn) await askAtFirstUse(tab, label, { field, origin }, signal);
  return { target: pinned, secret: terms, values: [await secrets.reveal(label, origin, passphrase, signal)] };
}

async function findField(
  tab: LeasedTab,
  wanted: TabParams<'secret.findField'>,
  signal: AbortSignal,
): Promise<{ field: Named; origin: string }> {
  const found = await tab.send('secret.findField', wanted, signal);
  if ('code' in found) throw new Refusal(found.code, tab.say(found.why));
  return found;
}

/** The same whether or not the name exists for another site, so that no other site's names can be found out. */
function notStored(name: string, origin: string, fitting: SecretLabel[]): Refusal {
  const next =
    fitting.length > 0
      ? `It has ${listSecrets(fitting)}.`
      : 'Only the person can store one, with `reins secret set`. Use browser_handoff for them to sign in.';
  return new Refusal('ORIGIN_DENIED', `The field is on ${origin}, which has no secret ${quote(name, 64)}. ${next}`);
}

async function askAtFirstUse(
  { call: { access }, place }: LeasedTab,
  { name, kind, asks }: SecretLabel,
  { field, origin }: { field: Named; origin: string },
  signal: AbortSignal,
): Promise<void> {
  if (!asks || access.grants.forSecret(access.scope.address, origin, name)) return;
  const what = `your ${kind === 'code' ? 'one-time code' : 'password'} ${quote(name)}`;
  const into = sayStep('fill', [], { element: field });
  const text = {
    en: `On ${origin}, allow the agent to ${into.en} with ${what}? It will not see the value.`,
    zh: `在 ${origin} 上，允许智能体用你的${kind === 'code' ? '一次性验证码' : '密码'} ${quote(name)} ${into.zh}？它看不到具体内容。`,
  };
  await access.ask({
    question: { kind: 'risk', text, offers: ['once', 'conversation'], aboutSecret: true },
    origin,
    place,
    once: { covers: ['secret'], secret: name, lasts: access.onceLasts },
    refusal: denied(),
    signal,
  });
}
