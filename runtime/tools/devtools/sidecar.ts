import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import * as z from 'zod';
import { logUnless } from '../../common/log.ts';
import { Refusal } from '../../common/refusal.ts';
import { VERSION } from '../../protocol/version.ts';
import type { Endpoint } from './guarded-endpoint.ts';

const PACKAGE = 'chrome-devtools-mcp';
const INSTALL = `The person can install it beside Reins with \`npm install -g ${PACKAGE}@1\`.`;
const CALL_MS = 180_000;
const BUILT_INS = fileURLToPath(new URL('sidecar-built-ins.cjs', import.meta.url));

const Manifest = z.object({ bin: z.object({ [PACKAGE]: z.string() }) });
const Reply = z.object({
  isError: z.boolean().default(false),
  content: z.array(z.object({ text: z.string().default('') })),
});

export interface SidecarTool {
  name: string;
  description?: string;
  inputSchema: { properties?: Record<string, object>; required?: string[] };
}

/** The package's program: from the folder that the settings name, or else from beside Reins. */
export async function findSidecar(folder: string | undefined): Promise<string> {
  try {
    const root = folder ?? dirname(createRequire(import.meta.url).resolve(`${PACKAGE}/package.json`));
    return join(root, Manifest.parse(JSON.parse(await readFile(join(root, 'package.json'), 'utf8'))).bin[PACKAGE]);
  } catch {
    const where = folder ? `in ${folder}, where devtoolsPackage in the settings points` : 'installed';
    throw new Refusal('UNAVAILABLE', `${PACKAGE} is not ${where}. ${INSTALL} The other tools do not need it.`);
  }
}

/** One chrome-devtools-mcp process, which knows of no browser but a guarded endpoint. */
export class Sidecar {
  readonly #client = new Client({ name: 'reins', version: VERSION });
  readonly #transport: StdioClientTransport;
  readonly #config: string;
  /** Where it may read and write. */
  readonly folder: string;
  gone = false;
  onGone = (): void => {};

  constructor(program: string, folder: string) {
    this.folder = folder;
    this.#config = join(folder, `${randomUUID()}.json`);
    this.#transport = new StdioClientTransport({
      command: process.execPath,
      args: [
        '--require',
        BUILT_INS,
        program,
        '--config',
        this.#config,
        '--no-usage-statistics',
        '--no-performance-crux',
      ],
      env: {
        CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
        CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
        ELECTRON_RUN_AS_NODE: '1',
        TMPDIR: folder,
        TEMP: folder,
        TMP: folder,
      },
      cwd: folder,
      // What it prints may quote the page.
      stderr: 'ignore',
    });
    this.#client.onclose = () => {
      this.gone = true;
      this.onGone();
    };
  }

  async start({ port, authorization }: Endpoint, signal: AbortSignal): Promise<SidecarTool[]> {
    const config = {
      wsEndpoint: `ws://127.0.0.1:${port}`,
      wsHeaders: { Authorization: authorization },
      filesystemRoot: [this.folder],
      memoryDebugging: true,
      pageIdRouting: false,
      javascriptEvaluation: false,
      categoryInput: false,
      categoryNavigation: false,
      categoryEmulation: false,
      categoryNetwork: false,
    };
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    // In a file, because any user of the machine can read a command line.
    await writeFile(this.#config, JSON.stringify(config), { mode: 0o600 });
    try {
      signal.throwIfAborted();
      await this.#client.connect(this.#transport, { signal });
      return (await this.#client.listTools({}, { signal })).tools;
    } catch (error) {
      logUnless('aborted', 'start the DevTools server')(error);
      throw new Refusal('UNAVAILABLE', `${PACKAGE} ended as it started; Reins needs 1.13 or a later 1.x. ${INSTALL}`);
    } finally {
      await rm(this.#config, { force: true });
    }
  }

  async call(name: string, input: Record<string, unknown>): Promise<{ text: string; failed: boolean }> {
    const reply = await this.#client.callTool({ name, arguments: input }, undefined, { timeout: CALL_MS }).catch(() => {
      const what = this.gone ? 'crashed' : `gave no answer in ${CALL_MS / 1000} s`;
      this.kill();
      throw new Refusal('UNAVAILABLE', `${PACKAGE} ${what}. The next call starts a new one.`);
    });
    const { content, isError } = Reply.parse(reply);
    const text = content.map((part) => part.text).join('\n');
    return { text, failed: isError || text.startsWith('Error:') };
  }

  kill(): void {
    this.gone = true;
    const { pid } = this.#transport;
    try {
      if (pid) process.kill(pid, 'SIGKILL');
    } catch (error) {
      logUnless('missing', 'end the DevTools server')(error);
    }
  }
}
