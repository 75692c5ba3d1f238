// The agents that have a command of their own for adding a server or a plugin.
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import spawn from 'cross-spawn';
import { usualHome } from '../../runtime/client/home.ts';
import { isProgram } from '../browser/find.ts';
import { distFile } from '../package-files.ts';
import { stableNode } from './launcher.ts';

const REGISTER_MS = 120_000;

/** How an MCP client starts Reins. Paths are absolute, because a desktop app does not have the shell's PATH. */
interface McpServer {
  command: string;
  args: string[];
  env?: { REINS_HOME: string };
}

export function mcpServer(home: string): McpServer {
  const env = home === usualHome() ? undefined : { REINS_HOME: home };
  return { command: stableNode(), args: [distFile('cli.js'), 'mcp'], env };
}

export interface Client {
  program: string;
  title: string;
  /** The arguments with which its program registers Reins for every project. */
  registration(server: McpServer): string[];
}

const envFlag = ({ env }: McpServer): string[] => (env ? ['--env', `REINS_HOME=${env.REINS_HOME}`] : []);
const commandOf = ({ command, args }: McpServer): string[] => [command, ...args];
const mcpAdd = (server: McpServer, ...flags: string[]): string[] => [
  'mcp',
  'add',
  'reins',
  ...flags,
  ...envFlag(server),
  '--',
  ...commandOf(server),
];

export const CLIENTS: Client[] = [
  {
    program: 'dsh',
    title: 'DSH',
    registration: () => ['plugin', '--profile', 'web', 'add', `file:${dirname(distFile('.'))}`],
  },
  { program: 'claude', title: 'Claude Code', registration: (server) => mcpAdd(server, '--scope', 'user') },
  { program: 'codex', title: 'Codex', registration: mcpAdd },
  {
    program: 'gemini',
    title: 'Gemini CLI',
    registration: (server) => ['mcp', 'add', '--scope', 'user', ...envFlag(server), 'reins', ...commandOf(server)],
  },
  { program: 'opencode', title: 'opencode', registration: mcpAdd },
];

function programOf({ program }: Client): string | undefined {
  const names = process.platform === 'win32' ? [`${program}.exe`, `${program}.cmd`] : [program];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(isProgram);
}

export const installedClients = (): Client[] => CLIENTS.filter(programOf);

/** The clients that `--client` names, however they are capitalised or spelled out. Each must be installed. */
export function parseClients(names: string[]): Client[] {
  return [...new Set(names.flatMap(clientsNamed))];
}

function clientsNamed(typed: string): Client[] {
  const name = typed.trim().toLowerCase().replaceAll('-', ' ');
  if (name === 'none') return [];
  if (name === 'all') return installedClients();
  const client = CLIENTS.find(({ program, title }) => name === program || name === title.toLowerCase());
  if (!client) {
    const known = CLIENTS.map(({ program }) => program).join(', ');
    throw new Error(
      `${JSON.stringify(typed)} is not a client that Reins can register with. Use ${known}, all or none.`,
    );
  }
  if (programOf(client)) return [client];
  throw new Error(`\`${client.program}\` is not on the PATH. Install ${client.title}, or leave it out of --client.`);
}

/** Runs the client's own command. Returns why it failed, if it did. */
export function registerWith(client: Client, home: string): string | undefined {
  const { status, error, stdout, stderr } = spawn.sync(
    programOf(client) ?? client.program,
    client.registration(mcpServer(home)),
    { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'], timeout: REGISTER_MS },
  );
  if (status === 0) return undefined;
  return error?.message ?? (`${stdout}${stderr}`.trim().slice(-500) || `It exited with code ${status}.`);
}
