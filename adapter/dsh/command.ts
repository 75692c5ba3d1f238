// How a DSH user runs the Reins CLI, which is not on their PATH.

interface Installation {
  cli: string;
  node: string;
  platform: NodeJS.Platform;
  /** The desktop app's Node is Electron, and `dsh plugin` refuses its profile. */
  isDesktop: boolean;
}

const PROFILE = /[\\/]profiles[\\/]([\w.-]+)[\\/]node_modules[\\/]/;

/** What to type in place of `reins`. On Windows that is for PowerShell. */
export function reinsCommand({ cli, node, platform, isDesktop }: Installation): string {
  const profile = PROFILE.exec(cli)?.[1];
  if (profile && !isDesktop) return `dsh plugin --profile ${profile} exec reins`;
  const onWindows = platform === 'win32';
  const program = [node, cli].map((path) => `'${path.replaceAll("'", onWindows ? "''" : `'\\''`)}'`).join(' ');
  if (onWindows) return `${isDesktop ? '$env:ELECTRON_RUN_AS_NODE=1; ' : ''}& ${program}`;
  return `${isDesktop ? 'ELECTRON_RUN_AS_NODE=1 ' : ''}${program}`;
}

/** Respells each `reins …` command in one of Reins' own messages. */
export const withCommand = (message: string, command: string): string =>
  message.replaceAll('`reins ', () => `\`${command} `);
