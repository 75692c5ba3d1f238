import { reinsHome } from '../../runtime/client/home.ts';
import { parseSite } from '../../runtime/common/sites.ts';
import type { AccessMode } from '../../runtime/protocol/client-link.ts';
import { serveBroker } from '../broker/serve.ts';

export async function run(options: {
  accessMode?: AccessMode;
  allowOrigin?: string[];
  automatic?: true;
  direct?: true;
}): Promise<void> {
  const allowedOrigins = options.allowOrigin?.map(parseSite);
  await serveBroker({
    home: reinsHome(),
    automatic: options.automatic ?? false,
    direct: options.direct ?? process.env.REINS_DIRECT === '1',
    overrides: { accessMode: options.accessMode, allowedOrigins },
  });
  // Exiting closes every connection at once, which is how a successor learns that the way is clear.
  process.exit();
}
