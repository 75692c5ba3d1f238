import { createInterface } from 'node:readline/promises';
import { MAX_VALUE } from '../../runtime/policy/secrets/stored.ts';

/** The longest value in UTF-8, with a byte order mark and a line ending. */
const MAX_BYTES = 4 * MAX_VALUE + 5;

/** Reads from a prompt that shows nothing, or else takes stdin less its last newline. */
export function readValue(prompt: string): Promise<string> {
  return process.stdin.isTTY ? fromTerminal(prompt) : fromPipe();
}

async function fromTerminal(prompt: string): Promise<string> {
  // With no output, what is typed is not shown.
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stderr.write(prompt);
  const { value } = await terminal[Symbol.asyncIterator]().next();
  terminal.close();
  process.stderr.write('\n');
  if (value === undefined) throw new Error('Cancelled. Nothing was stored.');
  return value;
}

async function fromPipe(): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_BYTES) throw new Error(`The value has more than ${MAX_VALUE} characters.`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r?\n$/, '');
  } catch (cause) {
    throw new Error('The value is not UTF-8. Save it as UTF-8, or type it at the prompt.', { cause });
  }
}
