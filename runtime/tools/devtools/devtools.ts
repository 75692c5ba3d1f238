import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { maskAddresses } from '../../common/mask-data.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Finding } from '../../protocol/acting-link.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import type { Call } from '../shared/call.ts';
import { type LeasedTab, leasedTab } from '../shared/leased-tab.ts';
import type { Reply } from '../shared/reply.ts';
import { barred, done, runTask, withheld } from '../shared/task.ts';
import { isOffered, reloads, touchesPage } from './diagnostic-tools.ts';
import type { Diagnostics } from './diagnostics.ts';
import type { Router } from './router.ts';
import { deleteFilesWithSecrets } from './secrets-in-files.ts';
import type { SidecarTool } from './sidecar.ts';

const MAX_CHARS = 12_000;
const CSS = 'get_css_styles';

const notOffered = (name: string): Refusal =>
  new Refusal(
    'INVALID_ARGUMENT',
    `${quote(name)} is not a diagnostic tool; action list names them. Input and navigation are for browser_act and browser_navigate.`,
  );

/** The sidecar's own element ids come from a snapshot that masks nothing, so the model names a target instead. */
function asOffered({ name, description = '', inputSchema }: SidecarTool): Required<SidecarTool> {
  if (name !== CSS) return { name, description, inputSchema };
  const { uid: _, ...others } = inputSchema.properties ?? {};
  return {
    name,
    description:
      'The CSS rules that match an element, in cascade order, with their source lines and what is overridden.',
    inputSchema: { properties: { target: { description: 'a ref or locator' }, ...others }, required: ['target'] },
  };
}

function describe(tools: SidecarTool[], name: string | undefined): string[] {
  const offered = tools.map(asOffered);
  const one = offered.find((tool) => tool.name === name);
  if (one) return [`${one.name}: ${one.description}`, `input: ${JSON.stringify(one.inputSchema.properties)}`];
  return offered.map(({ name, description, inputSchema: { properties = {}, required = [] } }) => {
    const inputs = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
    return `${name}(${inputs.join(', ')}): ${description.split(/(?<=\.)\s/)[0]}`;
  });
}

async function bounded(text: string, name: string, { folder }: Diagnostics, { workspace }: Call): Promise<string[]> {
  const masked = maskAddresses(text).trim();
  if (masked.length <= MAX_CHARS) return barred(masked);
  const local = join(folder, `${name}-${Date.now()}.txt`);
  await writeFile(local, masked, { mode: 0o600 });
  const path = await workspace.deliver(local, 'devtools');
  return [...barred(masked.slice(0, MAX_CHARS).toWellFormed()), `more: all ${masked.length} characters are in ${path}`];
}

/** DevTools sees every frame of the tab, so each must be on an allowed site. */
async function requireWholeTab(tab: LeasedTab, signal: AbortSignal): Promise<void> {
  await tab.send('devtools.identify', {}, signal);
}

export async function run(
  call: Call,
  args: ArgumentsOf<'browser_devtools'>,
  { providers }: { providers: Router },
): Promise<Reply> {
  const { name, input: { target: written, ...input } = {}, action } = args;
  if (action === 'run' && !name) throw new Refusal('INVALID_ARGUMENT', 'run needs the name of a tool from the list.');
  if (name && !isOffered(name)) throw notOffered(name);
  const running = action === 'run' ? name : undefined;
  if (running === CSS && typeof written !== 'string')
    throw new Refusal('INVALID_ARGUMENT', `${CSS} needs input.target: a ref, or a locator such as css=h1.`);
  const tab = await leasedTab(call, args.tab);
  const target = running === CSS ? tab.target(String(written)) : undefined;
  let lines: string[] = [];
  let reached = false;

  async function work(diagnostics: Diagnostics, signal: AbortSignal): Promise<Finding> {
    if (name && !diagnostics.tools.some((tool) => tool.name === name)) throw notOffered(name);
    if (!running) {
      lines = describe(diagnostics.tools, name);
      return done('list', 'list with a name explains its input. Give files plain names; Reins picks their folder.');
    }
    const { backendNodeId } = await tab.send('devtools.identify', { target }, signal);
    reached = true;
    const began = Date.now();
    const { text, failed } = await diagnostics.run(running, input, tab.url, backendNodeId);
    call.notes.push(...(await deleteFilesWithSecrets(diagnostics.folder, began)));
    await requireWholeTab(tab, signal);
    lines = await bounded(text, running, diagnostics, call);
    if (failed) return { finding: 'mismatch', evidence: 'error', detail: ['the tool reported an error'] };
    return done('report', reloads(running, input) ? 'the page was loaded again, so old refs are stale' : 'it ran');
  }

  const reloading = running && reloads(running, input);
  const request = {
    en: `run Chrome DevTools' ${running}${reloading ? ', which reloads the page' : ''}`,
    zh: `运行 Chrome DevTools 的 ${running}${reloading ? '（会重新加载页面）' : ''}`,
  };
  const report = await runTask(tab, {
    kind: 'devtools',
    request: running && touchesPage(running) ? request : undefined,
    perform: (_, signal) =>
      providers
        .use('devtools', tab, signal, (diagnostics) => work(diagnostics, signal))
        // Once a tool that reloads has begun, nobody can say that the page is as it was.
        .catch((error) => (reached && reloading ? Promise.reject(error) : withheld(Refusal.from(error)))),
  });
  const shown = report.outcome === 'verified' || report.outcome === 'failed' ? lines : [];
  return { lines: [{ ...report, step: `devtools ${running ?? 'list'}` }, ...shown] };
}
