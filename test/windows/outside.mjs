// Runs a Windows program as if it were a Linux one. $WINDOWS_PROGRAM holds its command, as JSON.
// Node under Wine cannot use a Linux pipe, so the streams cross loopback to inside.mjs, which has Windows pipes.
import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { createServer } from 'node:net';
import { finished } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';

const server = createServer({ allowHalfOpen: true });
const connections = on(server, 'connection');
await once(server.listen(0, '127.0.0.1'), 'listening');

const inside = `Z:${fileURLToPath(new URL('inside.mjs', import.meta.url))}`;
const args = ['C:\\test\\node.exe', inside, server.address().port, ...process.argv.slice(2)];
const wine = spawn('wine', args, { stdio: 'ignore' });
const exited = once(wine, 'exit');

const nextSocket = async () => (await connections.next()).value[0];
const stdio = await nextSocket();
process.stdin.pipe(stdio).pipe(process.stdout);
const stderr = await nextSocket();
stderr.pipe(process.stderr);

// Windows resets a connection that it closes with input unread.
await Promise.allSettled([stdio, stderr].map((socket) => finished(socket, { writable: false })));
const [code] = await exited;
process.stdout.write('', () => process.exit(code));
