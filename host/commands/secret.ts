import type { Command } from 'commander';

/** For `--origin A --origin B`, `--origin A B` and `--origin A,B` alike. */
const collect = (value: string, earlier: string[] = []): string[] => [...earlier, ...value.split(',').filter(Boolean)];

export function register(program: Command): void {
  const manage = () => import('../secrets/manage.ts');
  const secret = program
    .command('secret')
    .description('store passwords and one-time codes that an agent fills by name');

  secret
    .command('set')
    .description('store a secret, from a hidden prompt or from stdin')
    .argument('<name>', 'what the agent calls it')
    .requiredOption('--origin <origin...>', 'the sites that may receive it', collect)
    .option('--totp', 'it is the seed of one-time codes: a setup key or an otpauth: address')
    .option('--command <command>', 'store no value, and run this for it when it is needed')
    .option('--no-ask', 'do not ask before its first use on a site in a conversation')
    .action(async (name, options) => (await manage()).set(name, options));

  secret
    .command('list', { isDefault: true })
    .description('list the names and their sites')
    .option('--json', 'print JSON')
    .action(async (options) => (await manage()).list(options));

  secret
    .command('drop')
    .description('delete a secret')
    .argument('<name>')
    .action(async (name) => (await manage()).drop(name));
}
