import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { BrokerClient } from '../../runtime/client/broker-client.ts';
import { brokerLog, brokerPidFile } from '../../runtime/client/home.ts';
import { ELEVATED_BROKER } from '../../runtime/client/socket.ts';
import { logUnless } from '../../runtime/common/log.ts';
import { NoBroker } from '../../runtime/common/peer.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import type { Conversation, Status } from '../../runtime/protocol/client-link.ts';
import { VERSION } from '../../runtime/protocol/version.ts';
import { extensionDirectory } from '../install/placement.ts';
import { waitForBrowser, withBroker } from '../with-broker.ts';
import { broken, type Finding, fine, note } from './finding.ts';

const JOIN_MS = 2000;
const ROUND_TRIP_MS = 8000;
const RELOAD = 'Reload Reins on chrome://extensions.';

/** Checks the running half of the chain: the broker, then each browser. */
export function checkConnections(home: string, options: { mayStart: boolean; deep: boolean }): Promise<Finding[]> {
  return withBroker({ home, autoStart: options.mayStart }, async (client) => {
    const broker = await checkBroker(client, home);
    if (!client.connected) return [broker];
    const status = await waitForBrowser(client, options.mayStart ? JOIN_MS : 0);
    const deep = options.deep && status.browsers.length > 0 ? await checkRoundTrip(client, status) : [];
    return [broker, ...checkBrowsers(status, home), ...deep];
  });
}

async function checkBroker(client: BrokerClient, home: string): Promise<Finding> {
  const name = 'broker';
  let wasRunning = true;
  try {
    const { version, pid, accessMode } = await client
      .request('status', null, { start: false })
      .catch((error: unknown) => {
        if (!(error instanceof NoBroker)) throw error;
        wasRunning = false;
        return client.request('status', null);
      });
    if (version !== VERSION) {
      return note(
        name,
        `It is Reins ${version}, and this is ${VERSION}.`,
        `Upgrade the older one, and end process ${pid}.`,
      );
    }
    return fine(
      name,
      `${wasRunning ? 'Running' : 'None was running, so one was started'}: process ${pid}, ${accessMode} mode.`,
    );
  } catch (error) {
    if (error instanceof NoBroker)
      return note(name, 'Not running. The first tool call starts it, and so does `reins broker`.');
    const detail = Refusal.from(error).message.replace(' Run `reins doctor`.', '');
    if (!wasRunning)
      return broken(
        name,
        detail,
        `Correct what ${brokerLog(home)} reports, or run \`reins broker\` to watch it start.`,
      );
    const pid = existsSync(brokerPidFile(home)) ? ` (${readFileSync(brokerPidFile(home), 'utf8')})` : '';
    return broken(name, detail, `End the broker's process${pid}. The next tool call starts a new one.`);
  }
}

function checkBrowsers({ browsers, rejected }: Status, home: string): Finding[] {
  const name = 'extension';
  const findings = rejected.map((reason) => broken(name, reason, `Run \`reins setup\`. ${RELOAD}`));
  for (const browser of browsers) {
    findings.push(fine(name, `Connected from ${browser.name} (${browser.id}).`));
    if (browser.fileAccess) continue;
    const fix = 'Switch on "Allow access to file URLs" in Reins\' details on chrome://extensions.';
    findings.push(note(name, `Uploads will not work in ${browser.name}.`, fix));
  }
  if (findings.length > 0) return findings;
  const load = `switch on "Developer mode", press "Load unpacked" and choose ${extensionDirectory(home)}`;
  const fix = `Start your browser and open chrome://extensions. If Reins is there, switch it on and reload it. If not, ${load}`;
  const hint = process.platform === 'win32' ? `. ${ELEVATED_BROKER}` : '';
  return [broken(name, 'No browser of yours is connected.', fix + hint)];
}

async function checkRoundTrip(client: BrokerClient, { browsers }: Status): Promise<Finding[]> {
  const name = 'round trip';
  const timeUp = delay(ROUND_TRIP_MS, [], { ref: false });
  const answers =
    (await Promise.race([
      client.request('ping', null).catch(logUnless('disconnected', 'ping the browsers')),
      timeUp,
    ])) ?? [];
  const findings = browsers.map(({ id, name: title }) => {
    const answer = answers.find(({ browser }) => browser === id);
    if (answer) return fine(name, `The extension in ${title} answered in ${Math.round(answer.ms)} ms.`);
    return broken(name, `The extension in ${title} is connected, but does not answer.`, RELOAD);
  });
  if (answers.length < browsers.length) return findings;

  const conversation: Conversation = { client: 'cli', name: `doctor-${process.pid}`, label: 'reins doctor' };
  const signal = AbortSignal.timeout(ROUND_TRIP_MS);
  const { text } = await client.callTool({ conversation, policy: {}, tool: 'browser_tabs', input: {}, signal });
  await client.request('conversation.event', { conversation, type: 'scope.ended' });
  const refused = text.startsWith('refused ');
  return [
    ...findings,
    refused
      ? broken('tool call', text, `Do as that line says. ${RELOAD}`)
      : fine('tool call', 'browser_tabs listed the tabs.'),
  ];
}
