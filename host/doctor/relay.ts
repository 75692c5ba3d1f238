import { Refusal } from '../../runtime/common/refusal.ts';
import { waitForBrowser, withBroker } from '../with-broker.ts';
import { broken, type Finding, fine } from './finding.ts';

/** The relay may only just have started the broker. */
const JOIN_MS = 2000;

/** For an agent on another machine. Nothing is installed here, so the link is all that there is to check. */
export async function checkRelay(): Promise<Finding[]> {
  const fix = "Run `reins doctor` on the browser's machine.";
  try {
    const { version, accessMode, browsers } = await withBroker({}, (client) => waitForBrowser(client, JOIN_MS));
    const connected = browsers.map(({ name }) => fine('extension', `Connected from ${name}.`));
    return [
      fine('relay', `REINS_VIA reaches Reins ${version}, in ${accessMode} mode.`),
      ...(connected.length > 0 ? connected : [broken('extension', 'No browser of yours is connected.', fix)]),
    ];
  } catch (error) {
    return [broken('relay', Refusal.from(error).message, `Correct REINS_VIA. If it is right: ${fix}`)];
  }
}
