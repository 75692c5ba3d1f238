#!/usr/bin/env node
import { Argument, Command, Option } from 'commander';
import { VERSION } from '../runtime/protocol/version.ts';
import { register as registerInspect } from './commands/inspect.ts';
import { register as registerJournal } from './commands/journal.ts';
import { register as registerReplay } from './commands/replay.ts';
import { register as registerRoutine } from './commands/routine.ts';
import { register as registerSecret } from './commands/secret.ts';

const BROWSERS = 'chrome, chromium, edge, brave, vivaldi, opera or all';
const ACCESS_MODES = ['restricted', 'personal'];
const APPROVAL_MODES = ['per-action', 'per-lease', 'trusted', 'personal'];

/** For an option that may be repeated, or hold a list with commas. */
function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())].filter(Boolean);
}

/** Loads a command's code only when it is the one that runs. */
function lazy<Args extends unknown[]>(
  load: () => Promise<{ run(...args: Args): unknown }>,
): (...args: Args) => Promise<void> {
  return async (...args) => void (await (await load()).run(...args));
}

const approval = (): Option =>
  new Option('--approval <mode>', 'when to ask you (default: the saved setting)').choices(APPROVAL_MODES);

const workspace = (): Option =>
  new Option('--workspace <directory>', "the folder for files (default: the client's roots, or the current directory)");

const program = new Command('reins')
  .description('Lets an AI agent work in the Chrome you already use, while you stay in charge.')
  .version(VERSION)
  .showHelpAfterError('Add --help for usage.');

program
  .command('setup')
  .description('do everything that a first run needs; safe to run again')
  .option('--browser <name>', `${BROWSERS} (default: those installed)`)
  .option('--user-data-dir <directory>', 'for a browser that is started with this flag')
  .addOption(new Option('--access-mode <mode>', 'save this mode without asking').choices(ACCESS_MODES))
  .option('--client <names>', 'register without asking: dsh, claude, codex, gemini, opencode, all or none', collect)
  .option('--timeout <seconds>', 'how long to wait for the extension', '600')
  .option('--no-wait', 'do not wait for the extension')
  .action(lazy(() => import('./commands/setup.ts')));

program
  .command('demo')
  .description('watch the tools work through a small shop, in a throwaway browser profile')
  .option('--headless', 'show no window')
  .action(lazy(() => import('./commands/demo.ts')));

program
  .command('doctor')
  .description('check each link in the chain, and name the fix for a broken one')
  .option('--deep', 'also make a real round trip to each browser')
  .option('--bundle <file>', "also save the checks and the broker's and extension's logs, for a bug report")
  .option('--json', 'print JSON')
  .action(lazy(() => import('./commands/doctor.ts')));

program
  .command('extension-path')
  .description('place the extension in a stable directory and print its path')
  .action(lazy(() => import('./commands/extension-path.ts')));

program
  .command('install-host')
  .description('register the native host with a browser')
  .requiredOption('--browser <name>', BROWSERS)
  .option('--user-data-dir <directory>', 'for a browser that is started with this flag')
  .option('--extension-id <id>', 'for a build of the extension that has another id')
  .action(lazy(() => import('./commands/install-host.ts')));

program
  .command('uninstall')
  .description('remove the installed extension and the native host')
  .option('--purge', 'also delete journals, settings and everything else that Reins has saved')
  .action(lazy(() => import('./commands/uninstall.ts')));

program
  .command('broker')
  .description('run the broker in the foreground, taking over from an automatic one')
  .addOption(new Option('--access-mode <mode>', 'in place of the saved setting').choices(ACCESS_MODES))
  .option('--allow-origin <origin>', 'allow a site in restricted mode; repeatable', collect)
  .option('--direct', 'for development: also admit an extension that has no native host, over a loopback WebSocket')
  .addOption(new Option('--automatic').hideHelp())
  .action(lazy(() => import('./commands/broker.ts')));

program
  .command('status')
  .description('show the connected browsers and the live leases')
  .option('--json', 'print JSON')
  .action(lazy(() => import('./commands/status.ts')));

program
  .command('stop')
  .description('revoke every lease, as the Stop button does')
  .action(lazy(() => import('./commands/stop.ts')));

program
  .command('relay')
  .description("join stdio to this machine's broker, for an agent elsewhere that names this command in REINS_VIA")
  .action(lazy(() => import('./commands/relay.ts')));

program
  .command('mcp')
  .description('serve the tools over MCP on stdio')
  .addOption(approval())
  .addOption(workspace())
  .option('--browser <name>', 'use only the browser profile with this name, or "own" for none of yours')
  .option('--trust-origin <origin>', 'a site that needs no approval under --approval trusted; repeatable', collect)
  .option('--enable <tools>', 'optional tools to list, with commas between', collect)
  .action(lazy(() => import('./commands/mcp.ts')));

program
  .command('call')
  .description('make one tool call')
  .argument('<tool>', 'such as browser_tabs')
  .argument('[json]', 'its arguments, or - to read them from stdin')
  .option('--scope <name>', 'the conversation that the call belongs to', 'default')
  .option('--enable <tools>', 'allow evaluate, capture, devtools or emulate', collect)
  .option('--json', 'print one JSON object, with the text and the outcome of each step')
  .addOption(approval())
  .addOption(workspace())
  .action(lazy(() => import('./commands/call.ts')));

program
  .command('browser')
  .description("open, rest, close or describe the agent's own browser")
  .addArgument(new Argument('[action]').choices(['open', 'rest', 'close', 'state']).default('state'))
  .argument('[url]', 'with open: a page to open for yourself, for example to sign in')
  .option('--window', 'with open: show a window')
  .option('--json', 'print JSON')
  .action(lazy(() => import('./commands/browser.ts')));

registerRoutine(program);
registerSecret(program);
registerJournal(program);
registerReplay(program);
registerInspect(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? undefined : 1));

try {
  await program.parseAsync();
} catch (error) {
  console.error(`reins: ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
