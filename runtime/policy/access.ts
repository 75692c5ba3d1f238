import type { Approval } from '../../machines/effects.ts';
import type { Terms } from '../../machines/grant.ts';
import type { Address } from '../actors/actor-system.ts';
import type { Scope } from '../actors/scopes.ts';
import { isFileIn, refuseOutsideWorkspace } from '../client/folders.ts';
import { originOf } from '../common/addresses.ts';
import { inEachLanguage, type Wording } from '../common/languages.ts';
import { isAllowed, isFile, refuseIfForbidden, whyForbidden } from '../common/origin.ts';
import { quote } from '../common/quote.ts';
import { Refusal } from '../common/refusal.ts';
import { isListed } from '../common/wildcards.ts';
import type { CallerPolicy } from '../protocol/client-link.ts';
import type { Question } from '../protocol/question.ts';
import type { Grants } from './grants.ts';
import { type Policy, type Rules, waivesOrdinary } from './policy.ts';
import type { Asking, Questions } from './questions.ts';

/** Who makes a call, and how its client puts a question to the person. */
export interface Caller {
  scope: Scope;
  policy: CallerPolicy;
  signal: AbortSignal;
  askClient: Asking['askClient'];
  /** Masks a question's text, as the call's reply is masked. */
  mask(text: string): string;
}

/** The browser, and the leased tab in it, that a question is about. */
export interface Place {
  lease?: Address<'lease'>;
  tab?: string;
  opensFiles: boolean;
  askInBrowser: Asking['askInBrowser'];
}

interface Request {
  question: Question;
  origin: string;
  place: Place;
  /** What "once" grants; by default nothing beyond this call. */
  once?: Terms;
  /** What the model is told when the person says no. */
  refusal: Refusal;
  signal?: AbortSignal;
}

const HOW_TO_ALLOW =
  'Ask the person to open the Reins popup in their browser, or the live view that `reins browser state` names, ' +
  'then call again so that they can answer there.';

function unanswered({ kind, text }: Question, { code }: Refusal): Refusal {
  // Other questions can name a tab or a site that the model may not know of.
  const what = kind === 'risk' ? quote(text.en, 300) : 'the question';
  const ahead = kind === 'origin' ? ' They can also allow a site ahead, in the popup.' : '';
  return new Refusal(code, `Only the person can allow this, and nobody answered ${what}. ${HOW_TO_ALLOW}${ahead}`);
}

/** What one tool call may do, by the settings and the person's grants, and how it asks for more. */
export class Access {
  readonly scope: Scope;
  readonly grants: Grants;
  /** For each site to which this call takes text, the other sites on which that text was read. */
  readonly carried = new Map<string, string[]>();
  readonly #policy: Policy;
  readonly #questions: Questions;
  readonly #caller: Caller;
  readonly #cleanUps: Array<() => void> = [];
  #rules: Rules;
  #run: { address: Address<'run'>; sites: string[] } | undefined;

  constructor(parts: { policy: Policy; grants: Grants; questions: Questions }, caller: Caller) {
    this.scope = caller.scope;
    this.grants = parts.grants;
    this.#policy = parts.policy;
    this.#questions = parts.questions;
    this.#caller = caller;
    this.#rules = parts.policy.rulesFor(caller.policy);
  }

  /** A site that the person allows or removes counts at once, even in the middle of a batch. */
  get rules(): Rules {
    if (this.#rules.revision !== this.#policy.revision) this.#rules = this.#policy.rulesFor(this.#caller.policy);
    return this.#rules;
  }

  get home(): string {
    return this.#policy.home;
  }

  /** The origins that this call may use; `null` is any. */
  get origins(): string[] | null {
    if (this.rules.personal) return null;
    return [...this.rules.allowedOrigins, ...this.grants.origins(this.scope.address), ...(this.#run?.sites ?? [])];
  }

  /** An approved routine brings its sites, for this call and no other. */
  allowForRun(address: Address<'run'>, sites: string[]): void {
    this.#run = { address, sites };
  }

  /** How long "once" holds for a site or a tab. MCP has no turns, so there it ends with the tab's lease. */
  get onceLasts(): Terms['lasts'] {
    return this.scope.client === 'mcp' ? 'visit' : 'turn';
  }

  allows(url: string): boolean {
    if (isFile(url)) return isFileIn(url, this.rules.workspace ? [this.rules.workspace] : [], this.home);
    return isAllowed(url, { origins: this.origins, guardedPorts: this.rules.guardedPorts });
  }

  /** Whether a tab of the person's may be named to the model, with its title and address. */
  mayList({ url, shared }: { url: string; shared: boolean }): boolean {
    if (whyForbidden(url, this.rules.guardedPorts)) return false;
    return shared || this.rules.accessMode === 'personal' || this.allows(url);
  }

  /** What allows this address, for the journal: the settings, or a grant. Nothing, when it is not allowed. */
  allowedBy(url: string): string | undefined {
    if (!this.allows(url)) return undefined;
    const origin = originOf(url);
    const inSettings = isFile(url) || this.rules.personal || isListed(origin, this.rules.allowedOrigins);
    if (inSettings) return 'settings';
    return this.#run?.sites.includes(origin) ? this.#run.address : this.grants.forSite(this.scope.address, origin);
  }

  /** The person has answered "always" here, which covers their tabs and ordinary steps. */
  isAlwaysAllowed(origin: string): boolean {
    return isListed(origin, this.rules.alwaysOrigins);
  }

  /** What approves an ordinary step on this origin without a question, if anything does. */
  standingApproval(origin: string, lease?: Address<'lease'>): Approval | undefined {
    if (waivesOrdinary(this.rules, origin) || this.isAlwaysAllowed(origin)) return { by: 'policy' };
    const grant = this.grants.forSteps(this.scope.address, origin, lease);
    return grant ? { by: 'grant', grant } : undefined;
  }

  /** Refuses an address that no answer could allow. */
  refuseIfForbidden(url: string, { opensFiles }: Pick<Place, 'opensFiles'>): void {
    if (opensFiles && isFile(url)) refuseOutsideWorkspace(url, this.rules.workspace, this.home);
    else refuseIfForbidden(url, this.rules.guardedPorts);
  }

  /** Makes sure that the address may be used, asking if its origin is new. Gives the person's yes, if it took one. */
  async requireOrigin(url: string, purpose: Wording, place: Place): Promise<Approval | undefined> {
    this.refuseIfForbidden(url, place);
    if (this.allows(url)) return undefined;
    const { origin } = new URL(url);
    const text = {
      en: `Allow the agent to use ${origin}? It wants to ${purpose.en}.`,
      zh: `允许智能体使用 ${origin} 吗？它想要${purpose.zh}。`,
    };
    const next = 'Ask them how to go on, or use an allowed site.';
    return this.ask({
      question: { kind: 'origin', text, offers: ['once', 'conversation', 'always'] },
      origin,
      place,
      once: { covers: ['site', 'tab'], lasts: place.lease ? this.onceLasts : 'call' },
      refusal: new Refusal('ORIGIN_DENIED', `The person has not allowed ${origin}. ${next}`),
    });
  }

  /** Asks on the first channel that reaches the person, and throws unless they say yes. */
  async ask({ question, origin, place, once, refusal, signal }: Request): Promise<Approval> {
    const caller = this.#caller;
    const text = inEachLanguage((language) =>
      caller.mask([question.text[language], ...this.#crossings().map((each) => each[language])].join('\n')),
    );
    // Only a website can be saved in the settings.
    const offers = question.offers.filter((offer) => offer !== 'always' || /^https?:/.test(origin));
    const decision = await this.#questions.ask({
      question: { ...question, text, offers },
      origin,
      scope: this.scope.address,
      lease: place.lease,
      tab: place.tab,
      once: once ?? { covers: [], lasts: 'call' },
      signal: signal ? AbortSignal.any([caller.signal, signal]) : caller.signal,
      askClient: caller.askClient,
      askInBrowser: place.askInBrowser,
    });
    if (decision.outcome === 'unanswered') throw unanswered(question, refusal);
    if (decision.outcome !== 'allowed') throw refusal;
    this.onEnd(() => this.grants.endCall(decision.grant));
    if (decision.answer === 'always' && question.kind !== 'saving') this.#policy.allowAlways(origin);
    return { by: 'person', grant: decision.grant };
  }

  #crossings(): Wording[] {
    return [...this.carried].map(([to, from]) => ({
      en: `This sends text that it read on ${from.join(' and ')} to ${to}.`,
      zh: `这会把它在 ${from.join(' 和 ')} 上读到的文字发送到 ${to}。`,
    }));
  }

  onEnd(cleanUp: () => void): void {
    this.#cleanUps.push(cleanUp);
  }

  /** The call is over. */
  end(): void {
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
  }
}
