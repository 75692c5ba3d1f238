import { NoBroker } from '../../runtime/common/peer.ts';
import { withBroker } from '../with-broker.ts';

export async function run(): Promise<void> {
  try {
    const { revoked } = await withBroker({}, (client) => client.request('stop', null));
    console.log(`Stopped. Revoked ${revoked} ${revoked === 1 ? 'lease' : 'leases'}.`);
  } catch (error) {
    if (!(error instanceof NoBroker)) throw error;
    console.log('No broker is running, so no agent holds a tab.');
  }
}
