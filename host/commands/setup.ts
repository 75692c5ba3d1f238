import { createInterface } from 'node:readline/promises';
import { reinsHome } from '../../runtime/client/home.ts';
import { readSettings, updateSettings } from '../../runtime/policy/settings.ts';
import { AccessMode } from '../../runtime/protocol/client-link.ts';
import { type Brand, factsOf, parseBrands } from '../browser/brands.ts';
import { findBrowser, installedBrands, noBrowserMessage } from '../browser/find.ts';
import { clientLines } from '../install/client-lines.ts';
import { CLIENTS, type Client, installedClients, parseClients, registerWith } from '../install/clients.ts';
import { placeExtension } from '../install/placement.ts';
import { parseRegistration, personsRegistrations, type Registration, register } from '../install/registration.ts';
import { waitForBrowser, withBroker } from '../with-broker.ts';

interface SetupOptions {
  browser?: string;
  userDataDir?: string;
  accessMode?: AccessMode;
  client?: string[];
  timeout: string;
  wait: boolean;
}

export async function run(options: SetupOptions): Promise<void> {
  const seconds = Number(options.timeout.trim() || Number.NaN);
  if (!(seconds >= 0)) throw new Error('--timeout takes a number of seconds, such as 120.');
  const home = reinsHome();
  const saved = readSettings(home).accessMode;
  const registrations = chooseRegistrations(home, options);
  const named = options.client && parseClients(options.client);

  const extension = placeExtension(home);
  for (const registration of registrations) register(home, registration);
  const browsers = [...new Set(registrations.map(({ browser }) => browser))].map(factsOf);
  console.log(`Registered the native host with ${browsers.map(({ title }) => title).join(', ')}.`);

  const accessMode = options.accessMode ?? (process.stdin.isTTY ? await askAccessMode(saved ?? 'restricted') : saved);
  if (accessMode !== saved) updateSettings(home, { accessMode });
  console.log(`Access mode: ${accessMode ?? 'restricted'}. \`reins setup --access-mode\` changes it.`);

  const chosen = named ?? (process.stdin.isTTY ? await askClients() : []);
  const done = chosen.filter((client) => registerClient(client, home));
  // A script that named a client must learn that it failed.
  if (named && done.length < named.length) process.exitCode = 1;
  const others = CLIENTS.filter((client) => !done.includes(client));
  console.log(`\nTo give an agent the tools, do this and restart it:\n\n${clientLines(home, others)}`);
  const pages = [...new Set(browsers.map(({ extensionsPage }) => extensionsPage))].join(' or ');
  console.log(`\nThe one step by hand, unless you have done it before: open ${pages},`);
  console.log(`switch on "Developer mode", press "Load unpacked" and choose\n\n  ${extension}\n`);
  if (options.wait) await waitForExtension(home, seconds);
}

/** Without --browser it also renews what was registered before, which is what repairs a moved Node or a lost file. */
function chooseRegistrations(home: string, { browser, userDataDir }: SetupOptions): Registration[] {
  const earlier = personsRegistrations(home);
  const wanted = (browser ? parseBrands(browser) : foundBrands()).map((brand) =>
    parseRegistration(brand, { userDataDir }),
  );
  const sameAs = (one: Registration) => (other: Registration) =>
    one.browser === other.browser && one.userDataDir === other.userDataDir;
  const chosen = wanted.map((registration) => earlier.find(sameAs(registration)) ?? registration);
  const all = browser ? chosen : [...new Set([...chosen, ...earlier])];
  if (all.length === 0) throw new Error(`${noBrowserMessage()} If you have one, name it with --browser.`);
  return all;
}

function foundBrands(): Brand[] {
  const installed = installedBrands();
  // A program under a name of its own is taken for a build of Chromium.
  return installed.length === 0 && process.env.REINS_BROWSER && findBrowser() ? ['chromium'] : installed;
}

async function askAccessMode(saved: AccessMode): Promise<AccessMode> {
  console.log('\nWhich sites may an agent work on?');
  console.log('  1. restricted: only sites that you allow. It asks you about each new one.');
  console.log('  2. personal: any ordinary site, with your sign-ins, without asking about the site.');
  for (;;) {
    const answer = await ask(`Choose 1 or 2 [${saved}]: `);
    if (!answer) return saved;
    const mode = AccessMode.options.find((name, index) => answer === String(index + 1) || name.startsWith(answer));
    if (mode) return mode;
  }
}

/** Enter means no, because a client's command may replace an entry that the person has edited. */
async function askClients(): Promise<Client[]> {
  const installed = installedClients();
  if (installed.length > 0)
    console.log('\nReins can add itself to these agents. That may replace an entry named reins.');
  const chosen: Client[] = [];
  for (const client of installed) {
    if (/^y(es)?$/.test(await ask(`Register with ${client.title}? [y/N]: `))) chosen.push(client);
  }
  return chosen;
}

async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  terminal.on('SIGINT', () => process.exit(130));
  try {
    return (await terminal.question(question)).trim().toLowerCase();
  } finally {
    terminal.close();
  }
}

function registerClient(client: Client, home: string): boolean {
  const failure = registerWith(client, home);
  if (failure) console.error(`${client.title} did not register Reins: ${failure}\nIts command is below.`);
  else console.log(`Registered with ${client.title}. Restart it to get the tools.`);
  return !failure;
}

async function waitForExtension(home: string, seconds: number): Promise<void> {
  console.log('Waiting for the extension to connect. Ctrl+C ends the wait; the set-up is kept.');
  const told = new Set<string>();
  const { browsers } = await withBroker({ home, autoStart: true }, (client) =>
    waitForBrowser(client, seconds * 1000, ({ rejected }) => {
      for (const reason of rejected) if (!told.has(reason) && told.add(reason)) console.log(reason);
    }),
  );
  if (browsers.length === 0) {
    throw new Error(`The extension did not connect in ${seconds} s. Load it as above, then run \`reins doctor\`.`);
  }
  console.log(`Connected: ${browsers.map(({ name }) => name).join(', ')}. Reins is ready.`);
}
