import { existsSync, realpathSync } from 'node:fs';
import { win32 } from 'node:path';

/** Homebrew's real path holds the version, and so goes away with each upgrade; the link to it stays. */
const STABLE_LINKS = ['/opt/homebrew/bin/node', '/usr/local/bin/node', '/usr/bin/node'];
/** Inside a desktop app, the Node that runs Reins is Electron. */
const AS_NODE = 'ELECTRON_RUN_AS_NODE=1';

export function stableNode(): string {
  return STABLE_LINKS.find((link) => existsSync(link) && realpathSync(link) === process.execPath) ?? process.execPath;
}

export function launcherName(platform: NodeJS.Platform): string {
  return platform === 'win32' ? 'reins-host.bat' : 'reins-host';
}

export const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * What the browser runs. It has the desktop's environment, not the shell's, so every path is spelled out.
 * When an upgrade has removed that Node, the one on the desktop's PATH stands in until a broker rewrites the launcher.
 */
export function launcherScript(
  platform: NodeJS.Platform,
  paths: { node: string; script: string; home: string },
): string {
  const { node, script, home } = paths;
  if (platform !== 'win32') {
    const run = `exec ${shellQuote(node)} ${shellQuote(script)} "$@"`;
    return [
      '#!/bin/sh',
      `export REINS_HOME=${shellQuote(home)}`,
      `export ${AS_NODE}`,
      'unset NODE_OPTIONS',
      `[ -x ${shellQuote(node)} ] || { node ${shellQuote(script)} "$@"; exit; }`,
      run,
      '',
    ].join('\n');
  }
  const literal = (text: string): string => text.replaceAll('%', '%%');
  const quotedScript = `"%REINS_HOME%\\${win32.relative(home, script)}"`;
  return [
    '@echo off',
    // cmd.exe reads the lines below in the console's code page, and would garble a Chinese path.
    'chcp 65001 >nul <nul',
    // The folder above this file's, whatever characters the user's name has.
    'set "REINS_HOME=%~dp0.."',
    `set ${AS_NODE}`,
    'set NODE_OPTIONS=',
    // The browser starts it in its own folder, and Windows cannot delete a folder that a process is in.
    'cd /d "%SystemRoot%"',
    `if not exist "${literal(node)}" goto moved`,
    `"${literal(node)}" ${quotedScript} %*`,
    'exit /b',
    ':moved',
    `node ${quotedScript} %*`,
    '',
  ].join('\r\n');
}

/** The Node that a launcher starts. */
export function nodeOfLauncher(script: string): string | undefined {
  const posix = /^exec '((?:[^']|'\\'')*)' /m.exec(script)?.[1]?.replaceAll(`'\\''`, "'");
  return posix ?? /^"([^"]*)" /m.exec(script)?.[1]?.replaceAll('%%', '%');
}
