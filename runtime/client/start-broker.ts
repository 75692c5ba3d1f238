import { spawn } from 'node:child_process';
import { closeSync, fstatSync, openSync, readFileSync, renameSync, statSync } from 'node:fs';
import { logFailure } from '../common/log.ts';
import { brokerLog, makePrivateDirectory } from './home.ts';

const MAX_LOG_BYTES = 2 ** 20;

export interface StartedBroker {
  /** It also ends, with no failure, when another broker won the race. */
  ended: boolean;
  failure?: string;
}

/** Starts a broker that outlives this process, with its output in the log. */
export function startBroker(cli: string, home: string): StartedBroker {
  makePrivateDirectory(home);
  const log = brokerLog(home);
  if ((statSync(log, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(log, `${log}.1`);
  const output = openSync(log, 'a', 0o600);
  const logStart = fstatSync(output).size;
  const child = spawn(process.execPath, [cli, 'broker', '--automatic'], {
    cwd: home,
    // Inside a desktop app, execPath is Electron.
    env: { ...process.env, REINS_HOME: home, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', output, output],
    detached: true,
    windowsHide: true,
  });
  closeSync(output);
  child.unref();

  const started: StartedBroker = { ended: false };
  child.on('error', ({ message }) => {
    started.ended = true;
    started.failure = message;
  });
  child.on('exit', (code) => {
    started.ended = true;
    if (code) started.failure = loggedSince(log, logStart) || `It exited with code ${code}.`;
  });
  return started;
}

function loggedSince(log: string, start: number): string {
  try {
    return readFileSync(log).subarray(start).toString().trim().slice(-600);
  } catch (error) {
    logFailure("read the broker's log")(error);
    return '';
  }
}
