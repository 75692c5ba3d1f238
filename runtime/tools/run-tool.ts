import type { ActorSystem } from '../actors/actor-system.ts';
import type { Browsers } from '../browsers/browsers.ts';
import { parseArguments } from '../client/arguments.ts';
import { refusedResult } from '../client/results.ts';
import { pageOf } from '../common/addresses.ts';
import { maskKnown } from '../common/known-secrets.ts';
import { maskOutput } from '../common/mask.ts';
import { LinkLost } from '../common/peer.ts';
import { Refusal } from '../common/refusal.ts';
import { Access, type Caller } from '../policy/access.ts';
import type { Grants } from '../policy/grants.ts';
import type { Policy } from '../policy/policy.ts';
import type { Questions } from '../policy/questions.ts';
import type { RoutineStore } from '../policy/routines/store.ts';
import type { Secrets } from '../policy/secrets/secrets.ts';
import type { Vault } from '../policy/vault.ts';
import { type ArgumentsOf, type ToolName, type ToolResult, tools } from '../protocol/tools/tools.ts';
import * as work from './all.ts';
import type { Router } from './devtools/router.ts';
import type { RowInSheet, Runs } from './routine/runs.ts';
import { Call, type TabControl } from './shared/call.ts';
import { noteRead } from './shared/crossing.ts';
import { LeasedTab } from './shared/leased-tab.ts';
import { describeStep, lineOf, type Reply, type StepReport } from './shared/reply.ts';
import { secretNames } from './shared/secret-names.ts';
import { localWorkspace, type Workspace } from './shared/workspace.ts';

/** What only a few tools need. Each of those names its share in its third parameter. */
interface Services {
  providers: Router;
  vault: Vault;
  secrets: Secrets;
  routines: RoutineStore;
  runs: Runs;
  passphrase: string | undefined;
  sheet: RowInSheet | undefined;
}

interface Parts extends Omit<Services, 'passphrase' | 'sheet'> {
  system: ActorSystem;
  policy: Policy;
  grants: Grants;
  questions: Questions;
  browsers: Browsers;
  tabs: TabControl;
}

export interface ToolRequest extends Omit<Caller, 'mask'> {
  tool: ToolName;
  input: unknown;
  /** For the vault. */
  passphrase: string | undefined;
  /** For a client on another machine. Otherwise the workspace is the folder that its policy names. */
  workspace?: Workspace;
  sheet?: RowInSheet;
  progress(message: string): void;
}

type Mask = Caller['mask'];

const SHOWS_PAGE: ToolName[] = ['browser_tabs', 'browser_navigate', 'browser_observe'];

const WORK: { [Name in ToolName]: (call: Call, args: ArgumentsOf<Name>, services: Services) => Promise<Reply> } = work;

/** Runs a tool. This is the one way out for every reply, where it becomes text and its secrets are masked. */
export async function runTool(parts: Parts, request: ToolRequest): Promise<ToolResult> {
  const { tool, input, signal, sheet } = request;
  const { providers, vault, secrets, routines, runs } = parts;
  const mask: Mask = tools[tool].unmasked ? maskKnown : maskOutput;
  const progress = (message: string): void => request.progress(mask(message));
  const passphrase = request.passphrase || process.env.REINS_VAULT_PASSPHRASE;
  let call: Call | undefined;
  try {
    await secrets.recall(passphrase);
    const args = parseArguments(tool, input);
    const access = new Access(parts, { ...request, mask });
    call = new Call(parts, { access, signal, progress, workspace: request.workspace ?? localWorkspace(access) });
    const reply = await doWork(tool, call, args, { providers, vault, secrets, routines, runs, passphrase, sheet });
    const { lease } = call;
    if (lease) reply.lines.push(...secretNames(new LeasedTab(call, lease), secrets, SHOWS_PAGE.includes(tool)));
    const isPageRead = lease && !reply.complete;
    const late = isPageRead ? await new LeasedTab(call, lease).lateLines() : [];
    const lines = isPageRead ? [...reply.lines.toSpliced(1, 0, ...late), ...call.notes] : reply.lines;
    const result = resultOf({ ...reply, lines }, call, mask);
    noteRead(call, result.text, args);
    if (isPageRead) {
      const read = { tool, bytes: Buffer.byteLength(result.text), page: pageOf(lease.url) };
      parts.system.send(lease.address, { type: 'page.read', ...read }, 'adapter');
    }
    return result;
  } catch (error) {
    const { code, message } = refusalOf(tool, error);
    return { ...refusedResult(new Refusal(code, mask(message))), tab: call && tabOf(call, mask) };
  } finally {
    call?.access.end();
  }
}

function doWork<Name extends ToolName>(
  tool: Name,
  call: Call,
  args: ArgumentsOf<Name>,
  services: Services,
): Promise<Reply> {
  return WORK[tool](call, args, services);
}

function refusalOf(tool: string, error: unknown): Refusal {
  if (error instanceof LinkLost)
    return new Refusal('UNAVAILABLE', 'The browser disconnected. List the tabs and claim yours again.');
  if (!(error instanceof Refusal)) console.error(`${tool} failed:`, error);
  return Refusal.from(error);
}

function resultOf({ lines, image, data }: Reply, call: Call, mask: Mask): ToolResult {
  const text = lines.map((line) => (typeof line === 'string' ? line : lineOf(line)));
  const steps = lines
    .filter((line): line is StepReport => typeof line !== 'string')
    .map((step) => ({ outcome: step.outcome, code: step.code, detail: mask(describeStep(step)) }));
  return { text: mask(text.join('\n')), steps, tab: tabOf(call, mask), image, data };
}

/** The tab that the call was about, as far as the model may know of it. */
function tabOf({ lease, access }: Call, mask: Mask): ToolResult['tab'] {
  if (!lease) return undefined;
  const { url, title } = lease.lastSeen ?? lease;
  if (!access.allows(url)) return undefined;
  const site = URL.parse(url)?.host ?? '';
  // A page with no title has its address for one, which may hold a secret.
  return { id: lease.tab, title: url.endsWith(title) ? site : mask(title), site };
}
