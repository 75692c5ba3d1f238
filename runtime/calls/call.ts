import type { Approval } from '../../machines/effects.ts';
import type { Terms } from '../../machines/grant.ts';
import type { Browser } from '../broker/browsers.ts';
import type { Core } from '../broker/core.ts';
import type { Scope } from '../broker/scopes.ts';
import type { Tenancy } from '../broker/tenancies.ts';
import { askInBrowser } from '../own/asking.ts';
import { lastOwnTab, regain } from '../own/calls.ts';
import { isFileIn, refuseOutsideWorkspace } from '../own/file-guard.ts';
import type { Rules } from '../policy/policy.ts';
import type { CallerPolicy } from '../protocol/client-link.ts';
import { isAllowed, isFile, refuseIfForbidden } from '../protocol/origin.ts';
import type { ClientAnswer, Question } from '../protocol/question.ts';
import { quote } from '../protocol/quote.ts';
import { Refusal } from '../protocol/refusal.ts';
import { refusalFor } from './causes.ts';
import { Hold, originOf } from './hold.ts';

export interface Caller {
  core: Core;
  scope: Scope;
  caller: CallerPolicy;
  passphrase?: string;
  signal: AbortSignal;
  progress(message: string): void;
  askClient(question: Question, withdrawn: AbortSignal): Promise<ClientAnswer>;
}

/** The lease that a question is about, or the browser alone. */
type Where = { lease?: Tenancy['lease']; tab?: string; browser?: Browser };

interface Request {
  question: Question;
  origin: string;
  where: Where;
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
  const what = kind === 'risk' ? quote(text, 300) : 'the question';
  const ahead = kind === 'origin' ? ' They can also allow a site ahead, under allowedOrigins in the settings.' : '';
  return new Refusal(code, `Only the person can allow this, and nobody answered ${what}. ${HOW_TO_ALLOW}${ahead}`);
}

/** One tool call: who makes it, under which rules, and how it reaches the person. */
export class Call {
  readonly core: Core;
  readonly scope: Scope;
  readonly signal: AbortSignal;
  /** The tab that the call is about, once it has one. */
  subject: Hold | undefined;
  /** Run when the call is over. */
  readonly cleanUps: Array<() => void> = [];
  /** For the vault. */
  readonly passphrase: string | undefined;
  readonly progress: Caller['progress'];
  readonly #askClient: Caller['askClient'];
  readonly #caller: CallerPolicy;
  /** Questions are masked as the call's reply is. A script that the person is to approve is shown whole. */
  readonly #mask: (text: string) => string;
  #rules: Rules;

  constructor(
    { core, scope, caller, passphrase, signal, progress, askClient }: Caller,
    mask: (text: string) => string,
  ) {
    this.#mask = mask;
    this.passphrase = passphrase || process.env.REINS_VAULT_PASSPHRASE;
    this.core = core;
    this.scope = scope;
    this.#caller = caller;
    this.#rules = core.policy.rulesFor(caller);
    core.desk.publish();
    this.signal = signal;
    this.progress = progress;
    this.#askClient = askClient;
  }

  /** A site that the person allows or removes counts at once, even in the middle of a batch. */
  get rules(): Rules {
    const { policy } = this.core;
    if (this.#rules.revision !== policy.revision) this.#rules = policy.rulesFor(this.#caller);
    return this.#rules;
  }

  get home(): string {
    return this.core.options.home;
  }

  /** The origins that this call may use; `null` is any. */
  get origins(): string[] | null {
    return this.rules.personal ? null : [...this.rules.allowedOrigins, ...this.core.grants.origins(this.scope.address)];
  }

  allows(url: string): boolean {
    if (isFile(url)) return isFileIn(url, this.rules.workspace ? [this.rules.workspace] : [], this.home);
    return isAllowed(url, { origins: this.origins, guardedPorts: this.rules.guardedPorts });
  }

  /** The tab that was named, or else the one that this scope last used. */
  tabId(named: string | undefined): string {
    const tab =
      named
        ?.trim()
        .toLowerCase()
        .replace(/^(?=\d+$)/, 't') || this.scope.lastTab;
    if (!tab) throw new Refusal('NOT_CLAIMED', 'This conversation holds no tab. Claim or open one with browser_tabs.');
    if (this.core.numbering.placeOf(tab) || (!named && this.scope.endings.has(tab))) return tab;
    throw new Refusal('NOT_FOUND', `There is no tab ${quote(tab)}. List the tabs with browser_tabs.`);
  }

  refuseIfStopped(): void {
    if (this.core.system.get(this.scope.address)?.matches({ live: { control: 'stopped' } }))
      throw refusalFor('stopped', '');
  }

  /** This scope's lease on a tab, in whatever state. */
  async leased(named: string | undefined): Promise<Hold> {
    const { core, scope } = this;
    this.refuseIfStopped();
    scope.lastTab ??= lastOwnTab(this);
    if (core.browsers.all.length === 0 && !scope.lastTab && !core.own.tabs.all.length) await core.browsers.matching();
    const tab = this.tabId(named);
    const notes = await regain(this, tab);
    const tenancy = core.tenancies.onTab(tab);
    if (tenancy?.scope === scope) {
      scope.lastTab = tab;
      this.subject = new Hold(this, tenancy);
      this.subject.notes.push(...notes);
      return this.subject;
    }
    const ending = scope.endings.get(tab);
    if (ending === 'reassigned') throw refusalFor(ending, tab);
    if (tenancy) throw refusalFor('owned', tab);
    // After a Stop has been lifted, or a switch undone, all that is left to do is to claim.
    const over =
      ending === 'stopped' ||
      (ending === 'hidden' && core.system.get(scope.address)?.matches({ live: { view: 'visible' } }));
    if (ending && !over) throw refusalFor(ending, tab);
    throw new Refusal(
      over ? 'REVOKED' : 'NOT_CLAIMED',
      `This conversation does not hold ${tab}. Claim it with browser_tabs.`,
    );
  }

  /** A tab that may be read now: held, and on an origin that the person allows. */
  async hold(named: string | undefined): Promise<Hold> {
    const hold = await this.leased(named);
    hold.requireHeld();
    await hold.requireOrigin();
    await hold.catchUp();
    return hold;
  }

  /** The scope's other tabs that can be read without a question. */
  otherHolds(than: Hold): Hold[] {
    return this.core.tenancies.all
      .filter(({ scope, tab, url }) => scope === this.scope && tab !== than.tab && this.allows(url))
      .map((tenancy) => new Hold(this, tenancy))
      .filter((hold) => hold.isHeld);
  }

  /** How long "once" holds for a site or a tab. MCP has no turns, so there it ends with the tab's lease. */
  get onceLasts(): Terms['lasts'] {
    return this.scope.client === 'mcp' ? 'visit' : 'turn';
  }

  /** Asks on the first channel that reaches the person, and throws unless they say yes. */
  async ask({ question, origin, where, once, refusal, signal }: Request): Promise<Approval> {
    const { core, scope } = this;
    const decision = await core.questions.ask({
      question: { ...question, text: this.#mask(question.text) },
      origin,
      scope: scope.address,
      lease: where.lease,
      tab: where.tab,
      once: once ?? { covers: [], lasts: 'call' },
      signal: signal ? AbortSignal.any([this.signal, signal]) : this.signal,
      askClient: (asked, closed) => this.#askClient(asked, closed).catch(() => 'unreachable'),
      askInBrowser: (asked, closed) => askInBrowser(core, { scope, browser: where.browser, question: asked }, closed),
    });
    if (decision.outcome === 'unanswered') throw unanswered(question, refusal);
    if (decision.outcome !== 'allowed') throw refusal;
    this.cleanUps.push(() => core.system.send(decision.grant, { type: 'call.ended' }, 'runtime'));
    if (decision.answer === 'always') core.policy.allow(origin);
    core.desk.publish();
    return { by: 'person', grant: decision.grant };
  }

  /** What allows this address, for the journal: the settings, or a grant. Nothing, when it is not allowed. */
  allowedBy(url: string): string | undefined {
    if (!this.allows(url)) return undefined;
    const origin = originOf(url);
    const inSettings = isFile(url) || this.rules.personal || this.rules.allowedOrigins.includes(origin);
    return inSettings ? 'settings' : this.core.grants.forSite(this.scope.address, origin);
  }

  /** The agent's own browser also opens the files of the workspace. */
  refuseIfForbidden(url: string, inOwnBrowser = false): void {
    if (inOwnBrowser && isFile(url)) refuseOutsideWorkspace(url, this.rules.workspace, this.home);
    else refuseIfForbidden(url, this.rules.guardedPorts);
  }

  /** Makes sure that the address may be used, asking if its origin is new. Gives the person's yes, if it took one. */
  async requireOrigin(url: string, purpose: string, where: Where): Promise<Approval | undefined> {
    this.refuseIfForbidden(url, where.browser?.own);
    if (this.allows(url)) return undefined;
    const { origin } = new URL(url);
    const text = `Allow the agent to use ${origin}? It wants to ${purpose}.`;
    return this.ask({
      question: { kind: 'origin', text, offers: ['once', 'conversation', 'always'] },
      origin,
      where,
      once: { covers: ['site', 'tab'], lasts: where.lease ? this.onceLasts : 'call' },
      refusal: new Refusal(
        'ORIGIN_DENIED',
        `The person has not allowed ${origin}. Ask them how to go on, or use an allowed site.`,
      ),
    });
  }
}
