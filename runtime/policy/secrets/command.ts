import { type ExecException, exec } from 'node:child_process';
import { homedir } from 'node:os';
import { Refusal } from '../../common/refusal.ts';

/** Time for the person to unlock their password manager. */
const TIME_MS = 60_000;
const MAX_OUTPUT_BYTES = 64 * 1024;

function whyFailed({ code, killed, signal }: ExecException): string {
  if (String(code) === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return 'printed far more than a secret';
  if (killed) return `did not finish in ${TIME_MS / 1000} s`;
  if (code === 127) return 'was not found';
  return signal ? `was ended by ${signal}` : `failed with ${typeof code === 'number' ? 'exit code ' : ''}${code}`;
}

/**
 * Runs the person's command as they wrote it, and gives the first line that it prints: `pass show` puts notes after
 * that. Neither the command nor its output is ever quoted, since either may hold the value.
 */
export function valueFromCommand(name: string, command: string, signal: AbortSignal): Promise<string> {
  const { REINS_VAULT_PASSPHRASE: _, ...env } = process.env;
  const options = { env, signal, cwd: homedir(), timeout: TIME_MS, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
  const refuse = (what: string): Refusal =>
    new Refusal(
      'UNAVAILABLE',
      `The command for the secret "${name}" ${what}. Ask the person to unlock their password manager, or to check ` +
        'the command in a terminal.',
    );
  return new Promise((resolve, reject) => {
    const child = exec(command, { ...options, killSignal: 'SIGKILL' }, (error, output) => {
      const [line] = output.replace(/^\uFEFF/, '').split(/\r?\n/);
      if (error) reject(refuse(whyFailed(error)));
      else if (line?.trim()) resolve(line);
      else reject(refuse('printed nothing'));
    });
    // A command that wants to prompt must fail at once, as nobody sees its terminal.
    child.stdin?.end();
  });
}
