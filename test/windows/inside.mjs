// The half of outside.mjs that runs under Wine.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { pipeline } from 'node:stream/promises';

const [port, ...moreArgs] = process.argv.slice(2);
const { command, args = [], options } = JSON.parse(process.env.WINDOWS_PROGRAM);

async function open() {
  const socket = connect({ port, host: '127.0.0.1', allowHalfOpen: true });
  await once(socket, 'connect');
  return socket;
}
const stdio = await open();
const stderr = await open();

const child = spawn(command, [...args, ...moreArgs], options);
const exited = once(child, 'exit');
// A program may end without reading its input.
void Promise.allSettled([pipeline(stdio.iterator({ destroyOnReturn: false }), child.stdin)]);
await Promise.all([pipeline(child.stdout, stdio), pipeline(child.stderr, stderr)]);
process.exit((await exited)[0]);
