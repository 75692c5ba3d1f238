import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

/** Runs `reins inspect` from the first time that the person follows a link until the plugin unloads. */
export class Inspector {
  readonly #cli: string;
  readonly #command: string;
  #running: { child: ChildProcess; url: Promise<string> } | undefined;

  constructor(cli: string, command: string) {
    this.#command = command;
    this.#cli = cli;
  }

  url(): Promise<string> {
    if (this.#running) return this.#running.url;
    const child = spawn(process.execPath, [this.#cli, 'inspect'], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'pipe', 'ignore'],
      windowsHide: true,
    });
    const url = new Promise<string>((resolve, reject) => {
      createInterface({ input: child.stdout }).once('line', resolve);
      const ended = (): void => {
        this.#running = undefined;
        reject(new Error(`The inspector did not start. Run \`${this.#command} inspect\` to see why.`));
      };
      child.once('error', ended).once('exit', ended);
    });
    this.#running = { child, url };
    return url;
  }

  close(): void {
    this.#running?.child.kill();
  }
}
