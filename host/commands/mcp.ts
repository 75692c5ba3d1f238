import { serveMcp } from '../../adapter/mcp/server.ts';
import { BrokerClient } from '../../runtime/client/broker-client.ts';
import { reportedToCaller } from '../../runtime/common/log.ts';
import { refuseIf } from '../../runtime/common/refusal.ts';
import type { ApprovalMode } from '../../runtime/protocol/client-link.ts';
import { distFile } from '../package-files.ts';
import { parseWorkspace } from '../workspace.ts';

export async function run(options: {
  approval?: ApprovalMode;
  trustOrigin?: string[];
  browser?: string;
  workspace?: string;
  enable?: string[];
}): Promise<void> {
  // Only when needed: the list of public suffixes would slow every start.
  const trustedOrigins = options.trustOrigin?.map((await import('../../runtime/common/sites.ts')).parseSite);
  const browser = options.browser?.trim();
  // An unset variable in a client's config must not leave the conversation free to use every profile.
  refuseIf(browser === '', '--browser needs the name that the profile has in its Reins popup.');
  const workspace = parseWorkspace(options.workspace);
  const client = new BrokerClient({ cli: distFile('cli.js') });
  const serving = serveMcp({
    client,
    approvalMode: options.approval,
    trustedOrigins,
    browser,
    workspace,
    enable: options.enable,
  });
  // Early, so that the browser has joined by the first call. That call reports any failure.
  setImmediate(() => client.connect().catch(reportedToCaller));
  await serving;
}
