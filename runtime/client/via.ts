import { spawn } from 'node:child_process';
import { Duplex, Transform } from 'node:stream';
import { Refusal } from '../common/refusal.ts';

const KEPT_ERROR_CHARS = 500;
const END_GRACE_MS = 1000;
const FIRST_FRAME = '{"id":';

/** The shell command that reaches `reins relay` on the person's machine, if this agent runs elsewhere. */
export const viaCommand = (): string | undefined => process.env.REINS_VIA?.trim() || undefined;

export interface ViaConnection {
  stream: Duplex;
  /** Sends what is waiting, then ends the command. */
  close(): void;
  /** Why there was no handshake, with the last words of the command, such as ssh's "Permission denied". */
  failure(): Refusal;
}

/** Runs the command, whose stdio then stands in for the broker's socket. */
export function connectVia(command: string): ViaConnection {
  const child = spawn(command, { shell: true, windowsHide: true });
  const frames = child.stdout.pipe(withoutGreeting(), { end: false });
  let printed = '';
  const note = (text: string): void => {
    printed = (printed + text).slice(-KEPT_ERROR_CHARS);
  };
  child.stderr.setEncoding('utf8').on('data', note);
  child.on('error', ({ message }) => note(message));
  // The command has ended. Its 'close' follows, by which time it has said why.
  child.stdin.on('error', () => child.stdin.destroy());

  const stream = new Duplex({
    read() {},
    write: (chunk, _encoding, done) => void child.stdin.write(chunk, () => done()),
    final: (done) => void child.stdin.end(() => done()),
    destroy(error, done) {
      if (error) note(error.message);
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
      child.kill();
      child.unref();
      done(null);
    },
  });
  const endSoon = (): void => void setTimeout(() => stream.destroy(), END_GRACE_MS).unref();
  frames.on('data', (chunk: Buffer) => stream.push(chunk));
  child.on('close', () => stream.destroy());
  // A program that the command left running, such as ssh's control master, may hold a pipe open for good.
  child.on('exit', endSoon);

  return {
    stream,
    close() {
      stream.end();
      endSoon();
    },
    failure() {
      const cause = printed.trim() ? `It said: ${printed.trim()}` : 'It gave no reason.';
      const next = 'Run it in a terminal: it must start `reins relay` where the browser is, and ask for no password.';
      return new Refusal('UNAVAILABLE', `The command in REINS_VIA did not reach Reins. ${next} ${cause}`);
    },
  };
}

/** Drops what a login shell prints before the relay's first frame. */
function withoutGreeting(): Transform {
  let tail: Buffer | undefined = Buffer.alloc(0);
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      if (!tail) return done(null, chunk);
      const seen: Buffer = Buffer.concat([tail, chunk]);
      const start = seen.indexOf(FIRST_FRAME);
      tail = start < 0 ? seen.subarray(-FIRST_FRAME.length) : undefined;
      done(null, start < 0 ? undefined : seen.subarray(start));
    },
  });
}
