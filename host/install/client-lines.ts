import { type Client, mcpServer } from './clients.ts';
import { shellQuote } from './launcher.ts';

export function forShell(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : shellQuote(word);
}

/** What to paste for each of these clients, and into the settings of any other. */
export function clientLines(home: string, clients: Client[]): string {
  const server = mcpServer(home);
  return [
    ...clients.flatMap(({ title, program, registration }) => [
      `${title}:`,
      `  ${[program, ...registration(server)].map(forShell).join(' ')}`,
    ]),
    'Claude Desktop, Cursor and other MCP clients, in their JSON settings:',
    `  ${JSON.stringify({ mcpServers: { reins: server } })}`,
  ].join('\n');
}
