import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { shellQuote } from '../../host/install/launcher.ts';

/** Runs `reins` at a terminal to its end. `answer(prompt)` gives what is typed at each prompt. */
export async function atTerminal(home, args, env, answer) {
  const command = [process.execPath, home.bin, ...args].map(shellQuote).join(' ');
  const terminal = spawn('/usr/bin/script', ['-qec', command, '/dev/null'], { cwd: home.root, env });
  home.onClose(() => terminal.kill());
  let screen = '';
  let answered = 0;
  terminal.stdout.on('data', (text) => {
    screen += text;
    const prompts = screen.match(/(?:Choose|Register with) .*?\]: /g) ?? [];
    if (prompts.length > answered) terminal.stdin.write(`${answer(prompts[answered++])}\r`);
  });
  const [code] = await once(terminal, 'close');
  return { code, screen };
}
